//! Describes one file or folder. A file that fails to load still has facts and bytes to show.

use std::rc::Rc;

use hexcavate_core::{Format, Layer, Result, Source, Span, TextEncoding};
use hexcavate_document::{Context, Document, Fact, Kind, Notice, Parts, Purpose, Value, View};
use hexcavate_engine::{Explorer, edit, games, support};
use hexcavate_scene::Options;
use hexcavate_vfs::{Entry, File, Listed, join, stem};

use crate::messages::{self, Editable, LayerInfo};

/// Hashing more than this would delay the view.
const HASHED: u64 = 64 << 20;
/// A sound or a film starts without the rest being read.
const HASHED_IF_PLAYED: u64 = 1 << 20;
/// The quick CRC's tables are 16 KB of download, which takes longer than hashing this much without.
const WORTH_A_QUICK_HASH: u64 = 4 << 20;

/// Also gives the rest of a scene that the document shows the first part of.
pub(super) async fn open(
    explorer: &Explorer,
    path: &str,
    options: &Options,
) -> Result<(messages::Document, Option<Rc<dyn Parts>>)> {
    let (way, path) = (explorer.tree.walk(path).await?, explorer.spelling(path).await?);
    let (listed, cx) = (&way[way.len() - 1], explorer.context(&path, options, Purpose::Page));
    let (entry, mut facts, mut hash, mut all_layers) =
        (&listed.entry, Vec::new(), None, Vec::new());
    let (mut imports, mut is_unknown): (&[&str], _) = (&[], false);
    if let Some(disc) = entry.disc().await {
        facts.extend([Fact::new("Game", disc.title), Fact::new("Game code", disc.game_code)]);
    }
    let mut page = if let Ok(Some(level)) = explorer.open_level(&cx).await {
        level
    } else if entry.is_folder() {
        let (listing, mut page) = (entry.list().await?, Document::of(View::Listing));
        page.fact("Entries", Value::from(listing.entries.len()));
        page.notices.extend(listing.warnings.iter().map(Notice::warning));
        with_games(entry, &cx, page).await?
    } else {
        let loaded = async {
            let file = entry.open().await?;
            facts.push(Fact::new("Format", file.format.title()));
            facts.push(Fact::new("Size", format!("{} bytes", Value::from(file.contents.size()))));
            facts.extend(file.compression.map(|packing| Fact::new("Stored as", packing.name())));
            (hash, all_layers) = (short_hash(&file), layers(&file));
            (imports, is_unknown) = (support(file.format).imports, file.format == Format::Unknown);
            let mut page = explorer.load_file(&file, &cx).await?;
            page.notices.extend(damaged_stream(&file));
            if file.format.is_archive() { with_games(entry, &cx, page).await } else { Ok(page) }
        };
        let mut page = loaded.await.unwrap_or_else(|error| {
            let error = entry.blame(error);
            let notices = vec![Notice::failure(&error, error.file() == Some(&entry.full_path()))];
            Document { notices, ..Document::default() }
        });
        if all_layers.is_empty() {
            all_layers.extend(entry.packed_layer().iter().map(layer_info));
        }
        tell_origin(&mut page, explorer, listed, way[0].entry.mount()).await;
        page
    };
    if matches!(&page.view, View::Scene(scene) if scene.level().is_none()) {
        page.offers(&[hexcavate_scene::keys::FLY]);
    }
    facts.splice(..0, page.headline.drain(..));
    facts.append(&mut page.facts);
    let Document {
        view,
        later,
        notices,
        controls,
        defaults,
        accepts,
        sections,
        script,
        banner,
        ..
    } = page;
    let table = if let View::Table(list) = view { Some(list) } else { None };
    let view = if is_unknown { messages::View::Unknown } else { encode(view, later.as_deref())? };
    let layers = all_layers;
    let document = messages::Document {
        path,
        hash,
        facts,
        notices,
        layers,
        controls,
        defaults,
        accepts,
        imports,
        sections,
        script,
        table,
        banner,
        view,
    };
    Ok((document, later))
}

async fn with_games(entry: &Entry, cx: &Context, mut page: Document) -> Result<Document> {
    for game in games() {
        game.describe(entry, cx, &mut page).await?;
    }
    Ok(page)
}

fn encode(view: View, later: Option<&dyn Parts>) -> Result<messages::View> {
    use messages::View as Sent;
    Ok(match view {
        View::Bytes | View::Table(_) => Sent::Bytes,
        View::Listing => Sent::Listing,
        View::Scene(scene) => Sent::Model {
            scene: scene.to_bytes()?,
            parts: later.map(Parts::names).unwrap_or_default(),
        },
        View::Pictures(gallery) => {
            Sent::Pictures { is_font: gallery.letter.is_some(), sequences: gallery.sequences }
        }
        View::Player(stream) => Sent::Player { tracks: stream.tracks() },
        View::Program(program) => Sent::Program { start: program.start() },
        View::Messages(messages) => Sent::Messages { messages },
        View::Colours(colours) => Sent::Colours { colours },
        View::Text(text) => Sent::Text { text },
        View::Code(lines) => Sent::Code { lines },
        View::Tree(items) => Sent::Tree { items },
        View::Cards(shelves) => Sent::Catalogue { shelves },
        View::Sound(wav) => Sent::Sound { wav },
    })
}

/// A stream is decoded only as far as it is read, and an archive's directory comes first.
fn damaged_stream(file: &File) -> Option<Notice> {
    let size = file.compression.and(Some(file.contents.size())).filter(|&size| size <= HASHED)?;
    let error = file.contents.read(Span::new(size.checked_sub(1)?, 1)).err()?;
    Some(Notice::warning(format!("{error}. Whatever lies after that is lost.")))
}

pub(super) fn layers(file: &File) -> Vec<LayerInfo> {
    let mut layers: Vec<_> = file.layers().iter().map(layer_info).collect();
    for layer in &mut layers {
        layer.is_big_endian = file.format.is_big_endian() || file.compression.is_some();
    }
    layers[0].edited_as = edit::is_editable(file).then(|| editable(file));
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

pub(super) fn editable(file: &File) -> Editable {
    Editable {
        source: file.entry.source(),
        key: file.entry.key().into(),
        compression: file.compression.map(|it| it.name().into()),
        copy_name: copy_name(file),
    }
}

/// Decoded bytes never go by the name of the packed ones, which a game would take them for.
fn copy_name(file: &File) -> String {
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

fn short_hash(file: &File) -> Option<String> {
    let is_played = matches!(support(file.format).kind, Kind::Sound | Kind::Film);
    if file.format.is_archive()
        || file.contents.size() > if is_played { HASHED_IF_PLAYED } else { HASHED }
    {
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

async fn tell_origin(page: &mut Document, explorer: &Explorer, listed: &Listed, top_mount: &str) {
    let (entry, tree) = (&listed.entry, &explorer.tree);
    if let Some(archive) = entry.archive() {
        let own = tree.find_stored(entry.source(), archive).await;
        let path = if let Ok(own) = own { tree.path_to(&own).await } else { archive.into() };
        page.link_fact("Stored in", archive, &path);
    } else if entry.mount() != top_mount || !listed.hides.is_empty() {
        page.fact("Loose file", entry.full_path());
    }
    for copy in &listed.hides {
        let path = tree.path_to(copy).await;
        let name = match copy.archive() {
            Some(archive) if path == copy.stored_path() => archive.to_owned(),
            Some(archive) => join(copy.mount(), archive),
            None => copy.full_path(),
        };
        page.link_fact("Hides copy in", &name, &path);
        if copy.is_changed() {
            let text = format!(
                "Your edits are in {}, which this copy hides. The inspector links to it.",
                copy.full_path()
            );
            page.notices.push(Notice::warning(text));
        }
    }
}
