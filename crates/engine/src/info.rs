//! A summary of a file or a folder. Its keys are those of `info --json`, which scripts rely on.

use hexcavate_core::Result;
use hexcavate_document::{Document, Info, Notice, Purpose, View, count_files};
use hexcavate_scene::Options;
use hexcavate_vfs::{Entry, Listed};

use crate::Explorer;

impl Explorer {
    pub async fn info(&self, path: &str, options: &Options) -> Result<Info> {
        let way = self.tree.walk(path).await?;
        self.info_of(&way[way.len() - 1], path, options).await
    }

    pub(crate) async fn info_of(
        &self,
        listed: &Listed,
        path: &str,
        options: &Options,
    ) -> Result<Info> {
        let (entry, mut info, mut document) = (&listed.entry, Info::default(), Document::default());
        if entry.is_folder() {
            info.add("format", "folder");
            document.info.add("entries", count_files(entry).await?);
            document.notices.extend(entry.list().await?.warnings.iter().map(Notice::warning));
        } else {
            let file = entry.open().await?;
            document = self.load_file(&file, &self.context(path, options, Purpose::Info)).await?;
            // Loading leaves pictures undecoded, but a summary should not pass over a bad one.
            if matches!(document.view, View::Pictures(_)) {
                file.check().map_err(|fault| entry.blame(fault))?;
            }
            if let View::Scene(scene) = std::mem::take(&mut document.view)
                && let Some(model) = scene.models.first()
            {
                document.list_looks(model);
            }
            // These two are of what any compression holds.
            info.add("format", file.format.id());
            info.add("size", file.contents.size());
            info.add_some("archive", entry.archive());
            info.add_some("compression", file.compression.map(|compression| compression.name()));
        }
        if let Some(disc) = entry.disc().await {
            info.add("game_code", disc.game_code);
            info.add("title", disc.title);
        }
        if !entry.is_folder() && !listed.hides.is_empty() {
            info.add("hides", Vec::from_iter(listed.hides.iter().map(Entry::full_path)));
        }
        info.0.append(&mut document.info.0);
        let warnings = document.notices.into_iter().map(|notice| notice.text);
        info.add("warnings", Vec::from_iter(warnings));
        Ok(info)
    }
}
