//! Makes a disc's paths the same in an image and in an extracted folder.

use hexcavate_core::{DiscHeader, Span};

use crate::{Entry, HostEntry, HostKind};

/// Whether extractors give this name to the folder with the game's `sys/` and `files/`.
pub(crate) fn is_partition_folder(name: &str) -> bool {
    name.eq_ignore_ascii_case("DATA") || (name.starts_with("P-") && name.len() == 6)
}

/// Whether every path inside a disc's game begins with this name.
pub(crate) fn is_top_folder(name: &str) -> bool {
    name.eq_ignore_ascii_case("files") || name.eq_ignore_ascii_case("sys")
}

async fn list(entry: &HostEntry) -> Option<Vec<HostEntry>> {
    let HostKind::Folder(folder) = &entry.kind else { return None };
    folder.list().await.ok()
}

fn named<'a>(entries: &'a [HostEntry], name: &str) -> Option<&'a HostEntry> {
    entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
}

/// Puts what a game partition's folder holds in place of the folder, as in an image.
pub(crate) async fn lift_partition(entries: &mut Vec<HostEntry>) -> Option<()> {
    if entries.iter().any(|entry| is_top_folder(&entry.name)) {
        return None;
    }
    let mut candidates = entries.iter().filter(|entry| is_partition_folder(&entry.name));
    let partition = match named(entries, "DATA") {
        Some(partition) => partition,
        None => candidates.next().filter(|_| candidates.next().is_none())?,
    };
    let inner = list(partition).await?;
    named(&list(named(&inner, "sys")?).await?, "boot.bin")?;
    if inner.iter().any(|entry| named(entries, &entry.name).is_some()) {
        return None;
    }
    let name = partition.name.clone();
    entries.retain(|entry| entry.name != name);
    entries.extend(inner);
    Some(())
}

/// It starts the `boot.bin` in a disc's `sys`.
pub(crate) async fn game_code(system: &Entry) -> Option<String> {
    let listing = Some(system).filter(|entry| entry.is_folder())?.list_own().await.ok()?;
    let header = listing.find("boot.bin")?.entry.contents().await.ok()?;
    String::from_utf8(header.read(Span::new(0, 6)).ok()?.into_owned()).ok()
}

impl Entry {
    /// What the disc says of itself, if this is the root of one: an image that can be mounted, or
    /// a folder with `sys/boot.bin`.
    pub async fn disc(&self) -> Option<DiscHeader> {
        if !self.is_folder() && !self.open().await.ok()?.format.is_disc() {
            return None;
        }
        let system = self.list_own().await.ok()?.find("sys")?.entry.list_own().await.ok()?;
        DiscHeader::parse(&*system.find("boot.bin")?.entry.contents().await.ok()?).ok()
    }

    /// The disc image or CD that is all that this folder holds, as the root of a tree.
    pub(crate) async fn lone_image(&self) -> Option<Self> {
        if let [only] = &self.list_own().await.ok()?.entries[..]
            && let root = only.entry.as_root()
            && !root.is_folder()
            && root.disc().await.is_some()
        {
            return Some(root);
        }
        self.lone_cd().await
    }
}
