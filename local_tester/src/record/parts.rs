//! Which games are counted together. A part is what one command played, with its resumes.
//!
//! Parts on the same terms are joined if they belong together and do not collide:
//!
//! | Parts | Belong together | Collide |
//! |---|---|---|
//! | shards of a run | with one name and one plan | as the same share |
//! | files of one seed each, named after it | with one name, in one folder | on a seed |
//! | runs of version 1, which do not say | always | on a seed |
//! | any other runs | never | |
//! | matches | always | on a game that went another way |

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::{DEFAULT_FOLDER, Mode, Player, Record, Run, RunTag, Settings};

/// The games that are counted together: a run, or all that some players played under one setting.
pub struct Group {
    pub settings: Settings,
    pub players: Vec<Player>,
    /// Only a contest has one.
    pub run: Option<Run>,
    /// Its file, or the folder of its files.
    pub place: PathBuf,
    pub parts: Vec<usize>,
}

#[derive(Default)]
pub(super) struct Parts {
    /// Each with the players as its first record lists them.
    terms: Vec<(Settings, Vec<Player>)>,
    terms_index: HashMap<(Settings, Vec<Player>), usize>,
    latest_terms: usize,
    parts: Vec<Part>,
    part_index: HashMap<(usize, Origin), usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Origin {
    Command(String),
    /// A record without a tag is known by its file.
    File(usize),
}

struct Part {
    terms: usize,
    tag: Option<RunTag>,
    file: usize,
    claims: Vec<Claim>,
}

/// Two parts collide where they have one subject and different contents.
#[derive(Clone, Copy)]
struct Claim {
    subject: u64,
    content: u64,
}

/// What parts share if they belong together, besides their terms and their name.
#[derive(PartialEq, Eq, Hash)]
enum Bond<'a> {
    Plan(&'a str, u64),
    Folder(&'a Path),
    Terms,
    Alone(usize),
}

pub(super) fn hash_of(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Parts {
    /// The index of a record's settings and players, who are put in the order of its first record.
    pub fn terms_of(&mut self, record: &mut Record) -> usize {
        let is_of = |(settings, players): &(Settings, Vec<Player>)| {
            *settings == record.settings && *players == record.players
        };
        if !self.terms.get(self.latest_terms).is_some_and(is_of) {
            self.latest_terms = *self.terms_index.entry(key(record)).or_insert_with(|| {
                (self.terms).push((record.settings.clone(), record.players.clone()));
                self.terms.len() - 1
            });
            reseat(record, &self.terms[self.latest_terms].1);
        }
        self.latest_terms
    }

    /// Notes a game, and returns the index of its part.
    pub fn add(&mut self, record: &Record, terms: usize, file: usize) -> usize {
        let origin = match &record.run {
            Some(tag) => Origin::Command(tag.id.clone()),
            None => Origin::File(file),
        };
        let index = *self.part_index.entry((terms, origin)).or_insert_with(|| {
            self.parts.push(Part {
                terms,
                tag: record.run.clone(),
                file,
                claims: Vec::new(),
            });
            self.parts.len() - 1
        });
        self.parts[index].claims.extend(claim(record, index));
        index
    }

    /// The groups, oldest first. A part can only join the newest group that it belongs with.
    pub fn join(self, files: &[PathBuf]) -> Vec<Group> {
        let mut order = Vec::from_iter(0..self.parts.len());
        order.sort_by_key(|&index| self.parts[index].tag.as_ref().map(|tag| tag.began));
        let mut groups: Vec<Vec<usize>> = Vec::new();
        let mut open = HashMap::<_, (usize, Claims)>::new();
        for index in order {
            let part = &self.parts[index];
            let name = part.tag.as_ref().and_then(|tag| tag.name.as_deref());
            let (group, claims) = open
                .entry((part.terms, name, self.bond(index, files)))
                .or_insert((groups.len(), Claims::default()));
            if claims.collide_with(&part.claims) {
                (*group, *claims) = (groups.len(), Claims::default());
            }
            claims.latest = &part.claims;
            groups.resize(groups.len().max(*group + 1), Vec::new());
            groups[*group].push(index);
        }
        let group = |parts| self.group(parts, files);
        groups.into_iter().map(group).collect()
    }

    fn bond<'a>(&'a self, index: usize, files: &'a [PathBuf]) -> Bond<'a> {
        let part = &self.parts[index];
        let is_contest = self.terms[part.terms].0.mode == Mode::Contest;
        let Some(tag) = part.tag.as_ref().filter(|_| is_contest) else {
            return Bond::Terms;
        };
        let file = &files[part.file];
        let seed = file
            .file_stem()
            .and_then(|stem| stem.to_str()?.parse().ok());
        match &tag.shard {
            Some(shard) => Bond::Plan(&shard.plan, shard.count),
            None if part.claims.iter().all(|claim| Some(claim.subject) == seed) => {
                Bond::Folder(file.parent().unwrap_or(file))
            }
            None => Bond::Alone(index),
        }
    }

    fn group(&self, parts: Vec<usize>, files: &[PathBuf]) -> Group {
        let first = &self.parts[parts[0]];
        let (settings, players) = self.terms[first.terms].clone();
        let file = files[first.file].as_path();
        let is_spread = parts
            .iter()
            .any(|&part| self.parts[part].file != first.file);
        // Such a folder holds other runs too, and would be a poor name for one.
        let is_common =
            |folder: &Path| folder.file_name().is_none_or(|name| name == DEFAULT_FOLDER);
        let folder = file
            .parent()
            .filter(|folder| is_spread && !is_common(folder));
        let place = folder.unwrap_or(file);
        Group {
            run: (settings.mode == Mode::Contest).then(|| Run::new(first.tag.as_ref(), place)),
            settings,
            players,
            place: place.into(),
            parts,
        }
    }
}

/// Those of a group. The latest part's are indexed only when another comes, as most stay alone.
#[derive(Default)]
struct Claims<'a> {
    earlier: HashMap<u64, u64>,
    latest: &'a [Claim],
}

impl Claims<'_> {
    fn collide_with(&mut self, claims: &[Claim]) -> bool {
        let latest = self.latest.iter();
        (self.earlier).extend(latest.map(|claim| (claim.subject, claim.content)));
        claims.iter().any(|claim| {
            (self.earlier.get(&claim.subject)).is_some_and(|&content| content != claim.content)
        })
    }
}

fn claim(record: &Record, part: usize) -> Option<Claim> {
    let shard = record.run.as_ref().and_then(|tag| tag.shard.as_ref());
    let seats = [record.black.player, record.white.player];
    match record.settings.mode {
        Mode::Contest => Some(Claim {
            subject: shard.map_or(record.seed, |shard| shard.index),
            content: part as u64,
        }),
        Mode::Match | Mode::Versus => Some(Claim {
            subject: hash_of((record.seed, record.size, seats)),
            content: hash_of(&record.moves),
        }),
        Mode::Play => None,
    }
}

/// `match A B` and `match B A` play the same games, so they have the same key.
fn key(record: &Record) -> (Settings, Vec<Player>) {
    let mut players = Vec::from_iter(record.players.iter().map(Player::identity));
    match record.settings.mode {
        Mode::Match => players.sort(),
        Mode::Versus => {
            players[..2].sort();
            players[2..].sort();
        }
        Mode::Contest | Mode::Play => {}
    }
    (record.settings.clone(), players)
}

/// Lists a record's players as `players` does, who are the same.
fn reseat(record: &mut Record, players: &[Player]) {
    for side in [&mut record.black, &mut record.white] {
        let name = &record.players[usize::from(side.player)].name;
        let place = players.iter().position(|player| player.name == *name);
        side.player = place.expect("equal keys have equal names") as u8;
    }
    record.players = players.into();
}
