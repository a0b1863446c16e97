//! Training games, and their files. `docs/formats.md` specifies the format.

use anyhow::{Context, Result, ensure};
use pseudotonga::training::{SERVER_STYLES, SHALLOW_STYLES, Style};
use pseudotonga::{BoardSize, Cell, Colour, Position};

use crate::row::area;

const MAGIC: &[u8; 8] = b"PTGAMES\n";
/// Format 1 has the same layout, with fewer styles and a policy of one to five moves.
const VERSION: u8 = 2;
/// A stored value of this much is a normalised margin of 1.
const VALUE_ONE: f32 = 16384.0;

/// The most moves that are weighed in a position.
pub const CANDIDATES: usize = 8;
/// Each style in the place of its code.
pub const STYLES: [Style; 1 + SHALLOW_STYLES + SERVER_STYLES] = [
    Style::Strong,
    Style::Shallow(0),
    Style::Shallow(1),
    Style::Shallow(2),
    Style::Server(0),
    Style::Server(1),
    Style::Server(2),
];

/// What the network should learn of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lesson {
    value: i16,
    /// Cells and their shares of the policy. Those with no share come last.
    moves: [(u8, u8); CANDIDATES],
}

impl Lesson {
    /// The probabilities of `moves` add up to 1, unless there are none.
    pub fn new(value: f32, moves: &[(Cell, f32)]) -> Self {
        let shares = moves
            .iter()
            .map(|&(cell, probability)| (pack(cell), (probability * 255.0).round() as u8));
        let mut shares = shares.filter(|&(_, share)| share > 0);
        Self {
            value: (value * VALUE_ONE).round() as i16,
            moves: std::array::from_fn(|_| shares.next().unwrap_or_default()),
        }
    }

    /// The normalised margin that the side to move can expect.
    pub fn value(&self) -> f32 {
        f32::from(self.value) / VALUE_ONE
    }

    pub fn policy(&self) -> impl Iterator<Item = (Cell, f32)> {
        let total: f32 = self.shares().map(|(_, share)| f32::from(share)).sum();
        self.shares()
            .map(move |(cell, share)| (unpack(cell), f32::from(share) / total))
    }

    fn shares(&self) -> impl Iterator<Item = (u8, u8)> + use<> {
        self.moves.into_iter().take_while(|&(_, share)| share > 0)
    }
}

/// A whole game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// Its number in its round, whichever shard played it.
    pub number: u32,
    /// Black's, then White's.
    pub styles: [Style; 2],
    pub moves: Vec<Cell>,
    /// One for the position before each move, apart from those of the random opening.
    pub lessons: Vec<Lesson>,
}

impl Record {
    /// The stones of its random opening.
    pub fn opening(&self) -> usize {
        self.moves.len() - self.lessons.len()
    }

    /// The mover's style, then the waiter's.
    pub fn styles_for(&self, mover: Colour) -> [Style; 2] {
        let [black, white] = self.styles;
        match mover {
            Colour::Black => [black, white],
            Colour::White => [white, black],
        }
    }
}

/// The position after `moves`, unless one of them is illegal.
pub fn replay(size: BoardSize, moves: impl IntoIterator<Item = Cell>) -> Result<Position> {
    let mut position = Position::new(size);
    moves.into_iter().try_for_each(|cell| position.play(cell))?;
    Ok(position)
}

fn pack(cell: Cell) -> u8 {
    (cell.row() << 4 | cell.col()) as u8
}

fn unpack(byte: u8) -> Cell {
    Cell::new((byte >> 4).into(), (byte & 15).into()).expect("half a byte is below 16")
}

/// The contents of a file of games of one size.
pub fn encode<'a>(size: BoardSize, records: impl IntoIterator<Item = &'a Record>) -> Vec<u8> {
    let mut bytes = [&MAGIC[..], &[VERSION, size.side() as u8]].concat();
    for record in records {
        bytes.extend(record.number.to_le_bytes());
        bytes.extend(record.styles.map(Style::code));
        bytes.push(record.opening() as u8);
        bytes.extend(record.moves.iter().copied().map(pack));
        for lesson in &record.lessons {
            bytes.extend(lesson.value.to_le_bytes());
            bytes.push(lesson.shares().count() as u8);
            bytes.extend(lesson.shares().flat_map(<[u8; 2]>::from));
        }
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// The games of a file, each of them legal.
pub fn decode(bytes: &[u8]) -> Result<(BoardSize, Vec<Record>)> {
    ensure!(
        bytes.starts_with(MAGIC),
        "it is not a file of training games"
    );
    let mut reader = Reader(&bytes[MAGIC.len()..]);
    let [version, side] = reader.take()?;
    ensure!(
        (1..=VERSION).contains(&version),
        "it has format {version}, and this program reads 1 to {VERSION}"
    );
    let (body, checksum) = reader.0.split_last_chunk().context("it is cut short")?;
    let expected = crc32fast::hash(&bytes[..bytes.len() - checksum.len()]);
    ensure!(*checksum == expected.to_le_bytes(), "it is damaged");
    let size = BoardSize::new(side.into()).context("its board size is impossible")?;
    let (mut reader, mut records) = (Reader(body), Vec::new());
    while !reader.0.is_empty() {
        let record = reader.record(size);
        records.push(record.with_context(|| format!("in game {}", records.len() + 1))?);
    }
    Ok((size, records))
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.0.split_first_chunk().context("it is cut short")?;
        self.0 = rest;
        Ok(*taken)
    }

    fn record(&mut self, size: BoardSize) -> Result<Record> {
        let number = u32::from_le_bytes(self.take()?);
        let styles = [self.style()?, self.style()?];
        let [opening] = self.take()?.map(usize::from);
        ensure!(opening < area(size), "the opening fills the board");
        let moves = (0..area(size)).map(|_| self.take().map(|[byte]| unpack(byte)));
        let moves = moves.collect::<Result<Vec<_>>>()?;
        let mut position = replay(size, moves[..opening].iter().copied())?;
        let mut lessons = Vec::with_capacity(area(size) - opening);
        for &cell in &moves[opening..] {
            lessons.push(self.lesson(&position)?);
            position.play(cell)?;
        }
        Ok(Record {
            number,
            styles,
            moves,
            lessons,
        })
    }

    fn style(&mut self) -> Result<Style> {
        let [code] = self.take()?;
        let found = STYLES.get(usize::from(code)).copied();
        found.with_context(|| format!("there is no style {code}"))
    }

    fn lesson(&mut self, position: &Position) -> Result<Lesson> {
        let value = i16::from_le_bytes(self.take()?);
        let [count] = self.take()?.map(usize::from);
        ensure!(count <= CANDIDATES, "a policy has {count} moves");
        let mut moves = [(0, 0); CANDIDATES];
        for entry in &mut moves[..count] {
            *entry = self.take()?.into();
            position.clone().play(unpack(entry.0))?;
        }
        Ok(Lesson { value, moves })
    }
}
