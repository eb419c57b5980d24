//! Describes one file or folder. A file that fails to load still has facts and bytes to show.

use hexcavate_core::j3d::Model;
use hexcavate_core::{Format, Layer, Result, Source, Span, TextEncoding};
use hexcavate_scene::{Options, tp};
use hexcavate_vfs::{File, Listed, join, stem};

use super::outline;
use super::protocol::{Document, Editable, Fact, LayerInfo, Part, Strip, Swatch, View};
use crate::asset::Family;
use crate::tp::Stage;
use crate::{Asset, Content, Explorer, Level, Notice, apart, j3d, scene_error};

/// Hashing more than this would delay the view.
const HASHED: u64 = 64 << 20;
/// The quick CRC's tables are 16 KB of download, which takes longer than hashing this much without.
const WORTH_A_QUICK_HASH: u64 = 4 << 20;
/// Each edit copies the file, and reads it again.
const EDITABLE: u64 = 256 << 20;

/// Also gives the stage that the document shows the first part of, if it does.
pub(super) async fn open(
    explorer: &Explorer,
    path: &str,
    options: &Options,
) -> Result<(Document, Option<Stage>)> {
    let way = explorer.tree.walk(path).await?;
    let listed = &way[way.len() - 1];
    let entry = &listed.entry;
    let mut document = Document {
        path: way.iter().fold(String::new(), |path, step| join(&path, step.entry.name())),
        hash: None,
        facts: Vec::new(),
        notices: Vec::new(),
        layers: Vec::new(),
        controls: Vec::new(),
        defaults: Options::new(),
        accepts: None,
        sections: Vec::new(),
        script: None,
        view: View::Bytes,
    };
    if let Some(disc) = entry.disc().await {
        document.fact("Game", disc.title);
        document.fact("Game code", disc.game_code);
    }
    if let Ok(Some(stage)) = explorer.open_stage(path, options).await {
        document.show_stage(&stage, entry.is_folder())?;
        return Ok((document, Some(stage)));
    }
    let is_top = path.is_empty() || entry.disc().await.is_some();
    let stages = if is_top { explorer.stages_below(&document.path).await } else { Vec::new() };
    let outcome = async {
        if entry.is_folder() {
            let listing = entry.list().await?;
            document.view = View::Listing;
            document.fact("Entries", grouped(listing.entries.len() as u64));
            document
                .notices
                .extend(listing.warnings.iter().map(|text| Notice::new(Level::Warning, text)));
            return document.show_units(explorer).await;
        }
        let file = entry.open().await?;
        document.describe(&file);
        document.show_file(explorer, &file, options).await?;
        document.notices.extend(damaged_stream(&file));
        // A CD at the top of its source is the game's folder.
        if document.path.is_empty() { document.show_units(explorer).await } else { Ok(()) }
    };
    if let Err(error) = outcome.await {
        if entry.is_folder() {
            return Err(error);
        }
        let error = entry.blame(error);
        let is_here = error.file() == Some(&entry.full_path());
        document.notices.push(Notice::failure(&error, is_here));
        if document.layers.is_empty() {
            document.layers.extend(entry.packed_layer().iter().map(layer_info));
        }
    }
    if !entry.is_folder() {
        document.tell_origin(explorer, listed, way[0].entry.mount()).await;
    }
    if !stages.is_empty() {
        document.fact("Stages", grouped(stages.len() as u64));
        document.view = View::Catalogue { shelves: outline::tp::shelves(stages) };
    }
    Ok((document, None))
}

/// A stream is decoded only as far as it is read, and an archive's directory comes first.
fn damaged_stream(file: &File) -> Option<Notice> {
    let size = file.compression.and(Some(file.contents.size())).filter(|&size| size <= HASHED)?;
    let error = file.contents.read(Span::new(size.checked_sub(1)?, 1)).err()?;
    Some(Notice::new(Level::Warning, format!("{error}. Whatever lies after that is lost.")))
}

pub(super) fn encode(part: tp::Part) -> Result<Part> {
    let notices = part.warnings.into_iter().map(|text| Notice::new(Level::Warning, text)).collect();
    Ok(Part { scene: part.scene.to_bytes().map_err(|error| scene_error(&error))?, notices })
}

pub(super) fn layers(file: &File) -> Vec<LayerInfo> {
    let mut layers: Vec<_> = file.layers().iter().map(layer_info).collect();
    for layer in &mut layers {
        layer.is_big_endian = file.format.is_big_endian() || file.compression.is_some();
    }
    layers[0].edited_as = editable(file);
    layers[0].is_text = is_text(file);
    layers
}

pub(super) fn is_text(file: &File) -> bool {
    let is_binary = |head: &[u8]| {
        let encoding = TextEncoding::marked(head).unwrap_or(TextEncoding::UTF_8);
        encoding.narrowed(head).iter().any(|&byte| byte < b'\t')
    };
    file.format.is_text() && file.contents.read(Span::new(0, 1024)).is_ok_and(|it| !is_binary(&it))
}

/// An archive is left alone: its directory, checksums and compression would all go stale.
fn editable(file: &File) -> Option<Editable> {
    let entry = &file.entry;
    (!file.format.is_archive() && file.contents.size() <= EDITABLE).then(|| Editable {
        source: entry.source(),
        path: entry.stored_path().into(),
        compression: file.compression.map(|it| it.name().into()),
        archive: entry.archive().map(Into::into),
        copy_name: copy_name(file),
    })
}

/// Decoded bytes never go by the name of the packed ones, which a game would take them for.
pub(super) fn copy_name(file: &File) -> String {
    let name = file.name();
    if file.compression.is_none() || name != file.entry.name() {
        return name.to_owned();
    }
    let (stem, suffix) = name.split_at(stem(name).len());
    format!("{stem}.decoded{suffix}")
}

fn layer_info(layer: &Layer) -> LayerInfo {
    let (name, about) = (layer.name.into(), layer.about.into());
    let size = layer.bytes.size();
    LayerInfo { name, about, size, is_big_endian: false, is_text: false, edited_as: None }
}

/// With a comma between thousands.
fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn short_hash(file: &File) -> Option<String> {
    if file.format.is_archive() || file.contents.size() > HASHED {
        return None;
    }
    Some(format!("{:08x}", crc32(&*file.contents)?))
}

fn crc32(contents: &dyn Source) -> Option<u32> {
    static PLAIN: crc::Crc<u32> = crc::Crc::<u32>::new(&crc::CRC_32_ISO_HDLC);
    if contents.size() <= WORTH_A_QUICK_HASH {
        return Some(PLAIN.checksum(&contents.read_all().ok()?));
    }
    let mut hasher = crc32fast::Hasher::new();
    for block in contents.blocks() {
        hasher.update(&block.ok()?);
    }
    Some(hasher.finalize())
}

impl Document {
    fn fact(&mut self, label: &str, value: impl Into<String>) {
        self.facts.push(Fact { label: label.to_owned(), value: value.into(), ..Fact::default() });
    }

    pub(super) fn link_fact(&mut self, label: &str, value: &str, path: &str) {
        let (label, value, path) = (label.to_owned(), value.to_owned(), Some(path.to_owned()));
        self.facts.push(Fact { label, value, path, ..Fact::default() });
    }

    fn describe(&mut self, file: &File) {
        self.fact("Format", file.format.title());
        self.fact("Size", format!("{} bytes", grouped(file.contents.size())));
        if let Some(compression) = file.compression {
            self.fact("Stored as", compression.name());
        }
        self.hash = short_hash(file);
        self.layers = layers(file);
    }

    async fn show_file(
        &mut self,
        explorer: &Explorer,
        file: &File,
        options: &Options,
    ) -> Result<()> {
        let path = &self.path.clone();
        if matches!(file.format, Format::Bmd | Format::Bdl) {
            let offers = apart(explorer.offers_for(path, &file.parse(Model::parse)?)).await?;
            let mut options = options.clone();
            options
                .entry(j3d::LAID_OVER.into())
                .or_insert_with(|| outline::j3d::namesakes(&offers));
            self.show(explorer, explorer.load(path, &options).await?).await?;
            outline::j3d::offer(self, &offers, &options);
            return Ok(());
        }
        let mut options = options.clone();
        options.entry(hexcavate_scene::ta::SCRIPT.into()).or_insert_with(|| "1".into());
        self.show(explorer, explorer.load(path, &options).await?).await?;
        if j3d::is_animation(file.format) {
            self.sections.push(apart(outline::j3d::models_section(explorer, path)).await?);
        }
        Ok(())
    }

    /// The path is that of the stage's folder, or else of one room's archive in it.
    fn show_stage(&mut self, stage: &Stage, is_folder: bool) -> Result<()> {
        let plan = &stage.plan;
        if let Some(place) = tp::Place::of(&plan.name) {
            self.fact("Place", place.name);
        }
        self.fact("Stage", &plan.name);
        let names: Vec<_> = self.path.split('/').collect();
        let above = names[..names.len().saturating_sub(if is_folder { 1 } else { 2 })].join("/");
        self.sections = outline::tp::sections(plan, &above);
        self.controls = plan.controls();
        // No list of rooms is the default, since that depends on the other keys.
        let keys = [("rooms", "*"), ("start", ""), ("frame", "")];
        self.defaults.extend(keys.map(|(key, default)| (key.into(), default.into())));
        let Part { scene, notices } = encode(stage.backdrop())?;
        self.notices.extend(
            stage.warnings.iter().map(|text| Notice::new(Level::Warning, text)).chain(notices),
        );
        self.view = View::Model { scene, parts: stage.later_parts() };
        Ok(())
    }

    async fn tell_origin(&mut self, explorer: &Explorer, listed: &Listed, top_mount: &str) {
        let (entry, tree) = (&listed.entry, &explorer.tree);
        if let Some(archive) = entry.archive() {
            let own = tree.find_stored(entry.source(), archive).await;
            let path = if let Ok(own) = own { tree.path_to(&own).await } else { archive.into() };
            self.link_fact("Stored in", archive, &path);
        } else if entry.mount() != top_mount || !listed.hides.is_empty() {
            self.fact("Loose file", entry.full_path());
        }
        for copy in &listed.hides {
            let path = tree.path_to(copy).await;
            let name = match copy.archive() {
                Some(archive) if path == copy.stored_path() => archive.to_owned(),
                Some(archive) => join(copy.mount(), archive),
                None => copy.full_path(),
            };
            self.link_fact("Hides copy in", &name, &path);
            if copy.is_replaced() {
                let text = format!(
                    "Your edits are in {}, which this copy hides. The inspector links to it.",
                    copy.full_path()
                );
                self.notices.push(Notice::new(Level::Warning, text));
            }
        }
    }

    async fn show(&mut self, explorer: &Explorer, asset: Asset) -> Result<()> {
        for (label, count) in asset.info.counts() {
            self.fact(label, grouped(count));
        }
        if let Some(format) = asset.info.texture_format {
            self.fact("Texels", format);
        }
        if let Some(sound) = &asset.info.sound {
            self.fact("Encoding", format!("{}, {} bits", sound.encoding, sound.bits_per_sample));
            self.fact("Channels", sound.channels.to_string());
            self.fact("Sample rate", format!("{} Hz", grouped(sound.sample_rate.into())));
            self.fact("Length", format!("{:.2} s", sound.seconds));
        }
        self.notices = asset.notices;
        self.view = match asset.content {
            Content::Model(model) => {
                self.sections = outline::sections(&model);
                if matches!(model.family, Family::Oogl) {
                    self.defaults.insert("turn".into(), String::new());
                }
                if let Family::Map(survey) = &model.family {
                    self.facts.splice(..0, outline::map::facts(survey));
                }
                if let Family::Ta(links) = &model.family {
                    self.show_links(links, model.scene.performer.as_ref());
                }
                self.controls = model.controls;
                let scene = model.scene.to_bytes().map_err(|error| scene_error(&error))?;
                View::Model { scene, parts: Vec::new() }
            }
            Content::Pictures(gallery) => {
                let strips = gallery.sequences.into_iter();
                let strips = strips.map(|it| Strip {
                    name: it.name,
                    frames: it.frames,
                    span: it.span.into(),
                });
                View::Pictures { sequences: strips.collect() }
            }
            Content::Colours(colours) => {
                let swatches =
                    colours.into_iter().map(|(rgb, span)| Swatch { rgb, span: span.into() });
                View::Colours { colours: swatches.collect() }
            }
            Content::Text { text, is_cut } => {
                let note =
                    "Only the start of this long text is shown here. The hex pane has it all.";
                self.notices.extend(is_cut.then(|| Notice::new(Level::Note, note)));
                View::Text { text }
            }
            Content::Script(script) => return apart(self.show_script(explorer, &script)).await,
            Content::Definitions(root) => {
                let game = explorer.game_around(&self.path).await?;
                self.facts.extend(outline::map::fact_of_ota(&game).await);
                View::Tree { items: apart(outline::ta::tree(explorer, &game, &root)).await }
            }
            Content::Sound(wav) => View::Sound { wav },
            Content::Listing => View::Listing,
            Content::Bytes => View::Bytes,
        };
        Ok(())
    }
}
