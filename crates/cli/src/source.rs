//! What the command line names, mounted, and work on it that is shared among the cores.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::thread;

use hexcavate_core::ErrorKind;
use hexcavate_document::{Descend, Found, Walk};
use hexcavate_engine::Explorer;
use hexcavate_vfs::{Entry, disk};
use indicatif::ProgressBar;

use crate::failure::{Failure, Result};
use crate::terminal;

/// As much as the main thread has on Linux.
const STACK: usize = 8 << 20;

pub struct Named {
    pub path: PathBuf,
    pub overlays: Vec<PathBuf>,
}

pub struct Source<'a> {
    pub named: &'a Named,
    pub explorer: Explorer,
    /// What was named, inside the mount.
    pub path: String,
    pub entry: Entry,
}

impl Named {
    pub async fn open(&self) -> Result<Source<'_>> {
        let (source, path) = hexcavate_engine::locate(&self.path)?;
        let mut mounts = vec![source];
        for overlay in &self.overlays {
            mounts.push(disk::mount(overlay)?);
        }
        let mut explorer = Explorer::mount(mounts).await?;
        let tree = &mut explorer.0.tree;
        // A file that is named where it lies on disk is the one that is meant.
        if self.path.ancestors().any(Path::is_file) && tree.hides_first_mounts(&path).await {
            tree.put_first_on_top();
        }

        let found = explorer.find(&path).await;
        if found.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            // The file may be in an archive that was skipped.
            terminal::warn_all(&explorer.find("").await?.list().await?.warnings);
        }
        Ok(Source { named: self, entry: found?, explorer, path })
    }
}

/// Reports faults as they are met, so that the work can go on.
#[derive(Default)]
pub struct Faults(AtomicBool);

impl Faults {
    pub fn note<T>(&self, outcome: Result<T>) -> Option<T> {
        let report = |failure: Failure| {
            failure.report();
            self.0.store(true, Relaxed);
        };
        outcome.map_err(report).ok()
    }

    pub fn verdict(self) -> Result<()> {
        if self.0.into_inner() { Err(Failure::Reported) } else { Ok(()) }
    }
}

impl Source<'_> {
    /// All that a folder or archive holds, or `None` for any other file.
    pub async fn contents(&self, descend: Descend, faults: &Faults) -> Result<Option<Vec<Found>>> {
        if !self.entry.is_folder() && !self.entry.open().await?.format.is_archive() {
            return Ok(None);
        }
        self.entry.list().await?;
        let (mut walk, mut all) = (Walk::inside(&self.entry, descend), Vec::new());
        while let Some(found) = walk.next().await {
            all.extend(faults.note(found.map_err(Failure::from)));
        }
        terminal::warn_all(&walk.warnings);
        Ok(Some(all))
    }

    /// Does every job, on all cores. A tree cannot cross threads, so each further one mounts its own.
    pub fn share<Job: Sync>(
        &self,
        jobs: &[Job],
        (faults, progress): (&Faults, &ProgressBar),
        work: impl AsyncFn(&Source<'_>, &Job) -> Result<()> + Sync,
    ) {
        let threads = thread::available_parallelism().map_or(1, usize::from).min(jobs.len()).max(1);
        // Neighbours go to one thread, since they tend to share a compressed block.
        let (batch, next) = ((jobs.len() / (8 * threads)).clamp(1, 64), AtomicUsize::new(0));
        let drain = |source: &Source<'_>| {
            let batches = std::iter::from_fn(|| jobs.chunks(batch).nth(next.fetch_add(1, Relaxed)));
            for job in batches.flatten() {
                if let failed @ Err(_) = pollster::block_on(work(source, job)) {
                    progress.suspend(|| faults.note(failed));
                }
            }
        };
        let named = self.named;
        thread::scope(|scope| {
            // A thread that cannot start or mount leaves its share to the others.
            for _ in 1..threads {
                let helper = || pollster::block_on(named.open()).map(|source| drain(&source));
                let _ = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, helper);
            }
            drain(self);
        });
        progress.finish_and_clear();
    }
}
