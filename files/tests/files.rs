//! Text reads alike however it was saved, and no way of writing loses a file.
#![cfg(unix)]

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;
use std::thread;

use files::{Error, Kind, Output};

const NUMBERS: Kind = Kind {
    name: "a list of numbers",
    recognises: |text| text.lines().all(|line| line == "123456"),
};

fn write(path: &Path, text: &str) -> Result<(), Error> {
    Output::new(path, NUMBERS)?.write(text)
}

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

#[test]
fn text_reads_alike_in_every_encoding() {
    let marked = "\u{feff}höhe\r\n";
    let units = || marked.encode_utf16();
    for bytes in [
        Vec::from("höhe\r\n"),
        Vec::from(marked),
        units().flat_map(u16::to_le_bytes).collect(),
        units().flat_map(u16::to_be_bytes).collect(),
    ] {
        let text = io::read_to_string(files::decode(&bytes[..]));
        assert_eq!(text.unwrap(), "höhe\r\n");
    }
    let latin = io::read_to_string(files::decode(&b"h\xf6he"[..]));
    assert_eq!(latin.unwrap(), "h\u{fffd}he");
}

#[test]
fn only_a_blank_file_or_one_of_its_kind_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    for old in ["", "\n", "\u{feff}123456\n", &"123456\n".repeat(20_000)] {
        fs::write(&path, old).unwrap();
        write(&path, "new").unwrap();
        assert_eq!(read(&path), "new");
    }
    let error = write(&path, "123456").unwrap_err().to_string();
    assert!(error.contains("exists and is not a list of numbers"));
    assert_eq!(read(&path), "new");
}

#[test]
fn nothing_changes_before_the_commit() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, "123456").unwrap();
    let output = Output::new(&path, NUMBERS).unwrap();
    output.draft().unwrap().write_all(b"half").unwrap();
    assert_eq!(read(&path), "123456");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let mut draft = output.draft().unwrap();
    draft.write_all(b"first").unwrap();
    draft.commit().unwrap().write_all(b" second").unwrap();
    assert_eq!(read(&path), "first second");
}

#[test]
fn links_and_permissions_stay_and_folders_are_made() {
    let folder = tempfile::tempdir().unwrap();
    let (link, file) = (folder.path().join("link"), folder.path().join("a/b/file"));
    symlink("a/b/file", &link).unwrap();
    write(&link, "123456").unwrap();
    fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
    write(&link, "new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(read(&file), "new");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn what_cannot_be_a_file_is_refused_at_once() {
    let folder = tempfile::tempdir().unwrap();
    symlink("loop", folder.path().join("loop")).unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    for name in [".", "new/", "loop", "file/below"] {
        let output = Output::new(&folder.path().join(name), NUMBERS);
        assert!(matches!(output, Err(Error::Io(..))), "{name}");
    }
}

#[test]
fn a_pipe_is_written_to_once() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("pipe");
    Command::new("mkfifo").arg(&pipe).status().unwrap();
    thread::scope(|scope| {
        let reader = scope.spawn(|| read(&pipe));
        write(&pipe, "all").unwrap();
        assert_eq!(reader.join().unwrap(), "all");
    });
    assert!(!pipe.is_file());
}

#[test]
fn an_input_is_known_by_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    fs::write(path("old"), "123456").unwrap();
    fs::hard_link(path("old"), path("twin")).unwrap();
    symlink(".", path("here")).unwrap();
    for (output, input, is_apart) in [
        ("old", "twin", false),
        ("new", "here/new", false),
        ("new", "old", true),
        ("/dev/null", "/dev/null", true),
    ] {
        let checked = Output::new(&path(output), NUMBERS).unwrap();
        let checked = checked.apart_from([path(input)]);
        assert_eq!(checked.is_ok(), is_apart, "{output} {input}");
    }
}
