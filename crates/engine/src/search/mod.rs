//! Everything in a source that has a name, gathered a step at a time so that it can be asked about
//! meanwhile.

mod answers;
mod grep;
mod needle;
mod query;

use std::collections::{HashSet, VecDeque};

use hexcavate_core::limits;
use hexcavate_document::{Kind, Located, Name, Purpose, Sort};
use hexcavate_scene::Options;
use hexcavate_vfs::Entry;

pub use answers::*;
pub use needle::Haystack;

use crate::{Explorer, kind, support};

/// Archives that all hold the same archive could otherwise multiply without end.
const MOST_RECORDS: usize = 2_000_000;
const VISITS_PER_STEP: usize = 8;

/// Something that can be found: a file or folder, or a part of a file.
struct Record {
    /// Its place among the index's paths.
    file: usize,
    /// Its text is empty for a file or folder.
    name: Name,
}

/// The queues are emptied in this order, so that all paths are known before any file is parsed,
/// and a game's file is met in its merged folder before it is met in its archive.
#[derive(Clone, Copy)]
enum Queue {
    Folders,
    Archives,
    Named,
    /// Its content may yet show it to be a model or an archive.
    Others,
}

pub struct Index {
    paths: Vec<Located>,
    records: Vec<Record>,
    queues: [VecDeque<usize>; 4],
    /// Where each is stored, so that a second way to it adds nothing.
    seen: HashSet<String>,
    visited: usize,
    failures: Vec<String>,
}

impl Index {
    pub fn new(root: &Entry) -> Self {
        let paths = vec![Located { path: String::new(), entry: root.clone() }];
        let mut queues: [VecDeque<usize>; 4] = Default::default();
        queues[Queue::Folders as usize].push_back(0);
        let (records, seen, failures) = Default::default();
        Self { paths, records, queues, seen, visited: 0, failures }
    }

    pub async fn step(&mut self, explorer: &Explorer) -> Indexed {
        for _ in 0..VISITS_PER_STEP {
            let Some(file) = self.queues.iter_mut().find_map(VecDeque::pop_front) else { break };
            self.visited += 1;
            if let Err(error) = self.visit(explorer, file).await {
                self.failures.push(error.to_string());
            }
            if self.records.len().max(self.paths.len()) > MOST_RECORDS {
                self.queues = Default::default();
                self.failures
                    .insert(0, format!("the index is at its limit of {MOST_RECORDS} names"));
            }
        }
        Indexed {
            visited: self.visited,
            waiting: self.queues.iter().map(VecDeque::len).sum(),
            failures: self.failures.len(),
            first_failure: self.failures.first().cloned(),
        }
    }

    async fn visit(&mut self, explorer: &Explorer, file: usize) -> hexcavate_core::Result<()> {
        let here = self.paths[file].clone();
        if !here.entry.is_folder() {
            let opened = here.entry.open().await?;
            if !opened.format.is_archive() {
                if support(opened.format).has_names {
                    let cx = explorer.context(&here.path, &Options::new(), Purpose::Search);
                    let names = explorer.load_file(&opened, &cx).await?.names;
                    self.records.extend(names.into_iter().map(|name| Record { file, name }));
                }
                return Ok(());
            }
        }
        here.entry.list().await?;
        if here.path.matches('/').count() < limits::DEPTH {
            here.children().await.into_iter().for_each(|child| self.add(child));
        }
        Ok(())
    }

    fn add(&mut self, found: Located) {
        let is_new = self.seen.insert(found.entry.full_path());
        let kind = kind(&found.entry);
        let queue = match kind {
            // Another archive's folder of this name may hold files that the game hides.
            Kind::Folder => Queue::Folders,
            _ if !is_new => return,
            Kind::Archive => Queue::Archives,
            Kind::Model | Kind::Image | Kind::Text => Queue::Named,
            Kind::Animation | Kind::Sound | Kind::Film | Kind::Other => Queue::Others,
        };
        let file = self.paths.len();
        self.paths.push(found);
        self.queues[queue as usize].push_back(file);
        self.records
            .extend(is_new.then(|| Record { file, name: Name::new(Sort::Path(kind), "", None) }));
    }
}
