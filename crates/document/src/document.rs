//! A file once loaded, in terms that say nothing of its format.

use hexcavate_core::{Error, Format, Result, Span, Warning, decode_text};
use hexcavate_scene::{Control, Options, Scene};
use hexcavate_vfs::File;
use serde::Serialize;
use ts_rs::TS;

use crate::{Explorer, Info, apart, j3d, media, ta};

/// More text than this is for the hex pane.
const TEXT_SHOWN: u64 = 512 << 10;

pub struct Asset {
    pub info: Info,
    pub notices: Vec<Notice>,
    pub content: Content,
}

#[expect(clippy::large_enum_variant, reason = "there is only ever one at hand")]
pub enum Content {
    Model(ModelContent),
    Pictures(Gallery),
    /// Each colour, with its bytes.
    Colours(Vec<([u8; 3], Span)>),
    Text {
        text: String,
        is_cut: bool,
    },
    Script(hexcavate_core::ta::Script),
    Definitions(hexcavate_core::ta::Section),
    /// A whole WAV file.
    Sound(Vec<u8>),
    /// It can be listed like a folder.
    Listing,
    Bytes,
}

pub struct ModelContent {
    pub scene: Scene,
    /// The options that suit it.
    pub controls: Vec<Control>,
    pub(crate) family: Family,
}

/// What the inspector needs of a model beyond its scene.
pub(crate) enum Family {
    Ta(Box<ta::Links>),
    Map(Box<ta::map::Survey>),
    Oogl,
    Stage,
    J3d(Box<hexcavate_core::j3d::Model>),
}

type DecodeSequence = dyn Fn(usize) -> Result<Vec<Picture>>;

/// Still or moving pictures, which are decoded when they are looked at.
pub struct Gallery {
    pub sequences: Vec<Sequence>,
    pub decode: Box<DecodeSequence>,
}

pub struct Sequence {
    pub name: String,
    pub frames: usize,
    pub span: Span,
}

#[derive(Clone)]
pub struct Picture {
    pub width: u32,
    pub height: u32,
    pub rgba: Vec<u8>,
    /// The frames of a sequence are drawn with this pixel of each on the same point.
    pub anchor: [i32; 2],
    pub seconds: f64,
    pub span: Span,
}

/// Something that the user should know about what is shown.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
pub struct Notice {
    pub level: Level,
    pub text: String,
    /// The byte that it is about, in the decoded layer.
    pub offset: Option<u64>,
    /// Whether a file was left out. A view can do without it, but an export is then incomplete.
    #[serde(skip)]
    #[ts(skip)]
    pub is_omission: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Level {
    Note,
    Warning,
    Error,
}

impl Notice {
    pub(crate) fn new(level: Level, text: impl Into<String>) -> Self {
        Self { level, text: text.into(), offset: None, is_omission: false }
    }

    pub(crate) fn omission(error: &Error) -> Self {
        Self { is_omission: true, ..Self::new(Level::Warning, error.to_string()) }
    }

    /// `is_here` says whether the error's offset counts in the bytes that are shown.
    pub(crate) fn failure(error: &Error, is_here: bool) -> Self {
        let offset = error.offset().filter(|_| is_here);
        Self { offset, ..Self::new(Level::Error, error.to_string()) }
    }
}

impl From<&Warning> for Notice {
    fn from(warning: &Warning) -> Self {
        Self { offset: Some(warning.offset), ..Self::new(Level::Warning, warning.to_string()) }
    }
}

impl Asset {
    pub(crate) fn new(file: &File, content: Content) -> Self {
        Self { info: Info::of(file), notices: Vec::new(), content }
    }

    /// Of a file that is one picture.
    pub(crate) fn still(file: &File, width: u32, height: u32, rgba: Vec<u8>) -> Self {
        let span = Span::new(0, file.contents.size());
        let picture = Picture { width, height, rgba, anchor: [0, 0], seconds: 0.0, span };
        let sequences = vec![Sequence { name: file.entry.name().to_owned(), frames: 1, span }];
        let decode = Box::new(move |_| Ok(vec![picture.clone()]));
        let mut asset = Self::new(file, Content::Pictures(Gallery { sequences, decode }));
        (asset.info.width, asset.info.height) = (Some(width), Some(height));
        asset
    }
}

impl Explorer {
    /// Loads the file at `path`, with whatever it needs from the files around it.
    pub async fn load(&self, path: &str, options: &Options) -> Result<Asset> {
        self.load_with(path, options, &[]).await
    }

    /// As [`load`](Self::load), with `animations` laid over a model. A stage's folder or a room's
    /// archive is a model too.
    pub async fn load_to_draw(
        &self,
        path: &str,
        options: &Options,
        animations: &[File],
    ) -> Result<Asset> {
        let Some(stage) = self.open_stage(path, options).await? else {
            let mut options = options.clone();
            if options.contains_key("calls") || options.contains_key("frame") {
                options.entry(hexcavate_scene::ta::SCRIPT.into()).or_insert_with(|| "1".into());
            }
            return self.load_with(path, &options, animations).await;
        };
        let (scene, warnings) = stage.whole(self).await;
        Ok(Asset {
            info: Info { format: "stage", ..Info::default() },
            notices: warnings.into_iter().map(|text| Notice::new(Level::Warning, text)).collect(),
            content: Content::Model(ModelContent {
                scene,
                controls: Vec::new(),
                family: Family::Stage,
            }),
        })
    }

    /// Also lays `animations` over it, if it is a model that takes them.
    async fn load_with(&self, path: &str, options: &Options, animations: &[File]) -> Result<Asset> {
        let file = self.open(path).await?;
        let loaded = match file.format {
            Format::ThreeDo => apart(self.load_3do(path, &file, options)).await,
            Format::Tnt | Format::Sct => apart(self.load_map(path, &file, options)).await,
            Format::Cob => ta::load_script(&file),
            Format::Tdf => apart(ta::load_definitions(&file, &self.game_around(path).await?)).await,
            Format::Gaf => apart(ta::load_gaf(&file, &self.game_around(path).await?)).await,
            Format::Pcx => ta::load_pcx(&file),
            Format::Jpeg => media::load_jpeg(&file),
            Format::Wav => media::load_wav(&file),
            Format::Pal => ta::load_palette(&file),
            Format::Bmd | Format::Bdl => {
                apart(self.load_j3d(path, &file, options, animations)).await
            }
            Format::Bmt => j3d::load_material_set(&file),
            Format::Bti => j3d::load_texture(&file),
            format if j3d::is_animation(format) => j3d::load_animation(&file),
            Format::J3dAnimation => load_unplayed(&file),
            format if format.is_oogl() => apart(self.load_oogl(path, &file, true)).await,
            // The dissection's fault says whose it is.
            Format::OtherMesh => {
                file.layers()[0].dissect().fault().cloned().map_or_else(|| load_text(&file), Err)
            }
            Format::Text => load_text(&file),
            format if format.is_archive() => load_archive(&file).await,
            _ => Ok(Asset::new(&file, Content::Bytes)),
        };
        loaded.map_err(|error| file.entry.blame(error))
    }
}

fn load_text(file: &File) -> Result<Asset> {
    let bytes = file.contents.read(Span::new(0, TEXT_SHOWN))?;
    let text = decode_text(&bytes).trim_end_matches('\0').to_owned();
    Ok(Asset::new(file, Content::Text { text, is_cut: file.contents.size() > TEXT_SHOWN }))
}

fn load_unplayed(file: &File) -> Result<Asset> {
    file.layers()[0].dissect().fault().cloned().map_or(Ok(()), Err)?;
    let notices = vec![Notice::new(Level::Note, "Animations of this kind are not played.")];
    Ok(Asset { notices, ..Asset::new(file, Content::Bytes) })
}

async fn load_archive(file: &File) -> Result<Asset> {
    let mut asset = Asset::new(file, Content::Listing);
    let warnings = &file.entry.list().await?.warnings;
    asset.notices.extend(warnings.iter().map(|text| Notice::new(Level::Warning, text)));
    asset.info.entries = Some(crate::walk::count_files(&file.entry).await?);
    Ok(asset)
}
