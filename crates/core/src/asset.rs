//! One way in for every format.

use std::path::Path;
use std::rc::Rc;

use crate::*;

/// A file of any format, on disk, in memory or in an archive. Yaz0 and Yay0 are looked through,
/// and errors name the file.
///
/// ```no_run
/// use hexcavate_core::{Asset, ta};
///
/// let asset = Asset::open("totala1.hpi")?.member("objects3d/armcom.3do")?;
/// let model: ta::Model = asset.parse()?;
/// println!("{}: {} pieces", asset.format().title(), model.pieces.len());
/// # Ok::<(), hexcavate_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Asset {
    name: String,
    format: Format,
    source: Rc<dyn Source>,
    game: Option<String>,
}

impl Asset {
    /// Opens a file on disk, and reads just enough to tell its format.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().file_name().unwrap_or_default().to_string_lossy();
        Self::new(&name, Rc::new(FileSource::open(&path)?))
    }

    /// `name` is a file's name, by which some formats are told.
    pub fn new(name: &str, source: Rc<dyn Source>) -> Result<Self> {
        let detect = || {
            let format = Format::detect(name, &*source)?;
            #[cfg(feature = "gc")]
            if let Some(compression) = gc::Compression::of(format) {
                let source = compression.open(source)?;
                return Ok((Format::detect(gc::Compression::inner_name(name), &*source)?, source));
            }
            Ok((format, source))
        };
        let (format, source) = detect().map_err(|error: Error| error.in_file(name))?;
        Ok(Self { name: name.to_owned(), format, source, game: None })
    }

    /// Says which game it and its members belong to, as for [`Format::layers_in_game`].
    #[must_use]
    pub fn in_game(self, game: &str) -> Self {
        Self { game: Some(game.to_owned()), ..self }
    }

    /// The file's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The format of its decompressed bytes.
    pub fn format(&self) -> Format {
        self.format
    }

    /// Its decompressed bytes, in which spans count.
    pub fn source(&self) -> &Rc<dyn Source> {
        &self.source
    }

    /// Loads it as `T`: one of the types that implement [`Parse`].
    pub fn parse<T: Parse>(&self) -> Result<T> {
        T::from_asset(self).map_err(|error| error.in_file(&self.name))
    }

    /// What each of its decompressed bytes means.
    pub fn dissect(&self) -> Dissection {
        self.format.layers_in_game(self.source.clone(), self.game.as_deref())[0].dissect()
    }

    /// Reads the directory of an archive or a disc.
    pub fn archive(&self) -> Result<Archive> {
        self.parse()
    }

    /// Opens the file at `path` in an archive or a disc, in any case. The directory is read each
    /// time: for many files, take the [`archive`](Self::archive) once.
    pub fn member(&self, path: &str) -> Result<Self> {
        let archive = self.archive()?;
        let mut files = archive.members.iter().filter(|member| !member.is_folder());
        let missing = || Error::new(ErrorKind::NotFound, format!("it holds no file {path}"));
        let open = |member: &Member| Self::new(&member.name, archive.contents(member)?);
        let found = files.find(|member| archive.path(member).eq_ignore_ascii_case(path));
        let asset = found.ok_or_else(missing).and_then(open);
        Ok(Self { game: self.game.clone(), ..asset.map_err(|error| error.in_file(&self.name))? })
    }
}

/// What [`Asset::parse`] can load.
pub trait Parse: Sized {
    /// Fails with [`ErrorKind::Unsupported`] if the asset is of another format.
    fn from_asset(asset: &Asset) -> Result<Self>;
}

macro_rules! parsers {
    ($($feature:literal $type:ty: |$asset:ident| { $($formats:pat => $parse:expr),* })*) => {$(
        #[cfg(feature = $feature)]
        impl Parse for $type {
            fn from_asset($asset: &Asset) -> Result<Self> {
                use Format::*;
                match $asset.format {
                    $($formats => $parse,)*
                    other => {
                        let (wanted, found) = (stringify!($type), other.title());
                        let cause = format!("its format is \"{found}\", which gives no {wanted}");
                        Err(Error::new(ErrorKind::Unsupported, cause))
                    }
                }
            }
        }
    )*};
}

impl Parse for Archive {
    fn from_asset(asset: &Asset) -> Result<Self> {
        asset.format.open_archive(asset.source.clone())
    }
}

parsers! {
    "ta" ta::Model: |a| { ThreeDo => Self::parse(&a.source.read_all()?) }
    "ta" ta::Script: |a| { Cob => Self::parse(&a.source.read_all()?) }
    "ta" ta::Tdf: |a| { Tdf => Self::parse(&a.source.read_all()?) }
    "ta" ta::Pcx: |a| { Pcx => Self::parse(&a.source.read_all()?) }
    "ta" ta::Palette: |a| { Pal => Self::parse(&a.source.read_all()?) }
    "ta" ta::Gaf: |a| { Gaf => Self::parse(&*a.source) }
    "ta" ta::Map: |a| {
        Tnt => Self::parse_tnt(&a.source.read_all()?),
        Sct => Self::parse_sct(&a.source.read_all()?)
    }
    "j3d" j3d::Model: |a| { Bmd | Bdl => Self::parse(&a.source.read_all()?) }
    "j3d" j3d::MaterialSet: |a| { Bmt => Self::parse(&a.source.read_all()?) }
    "j3d" j3d::Animation: |a| {
        Bck | Bca | Btk | Brk | Bpk | Btp | Bva | Blk | Bla => Self::parse(&a.source.read_all()?)
    }
    "j3d" j3d::BlendShapes: |a| { Bls => Self::parse(&a.source.read_all()?) }
    "j3d" gx::Texture: |a| { Bti => Self::parse_bti(&a.source.read_all()?) }
    "gc" gc::Dol: |a| { Dol => Self::parse(&*a.source) }
    "gc" gc::DiscHeader: |a| { DiscHeader | Gcm => Self::parse(&*a.source) }
    "tp" tp::Chunks: |a| {
        Dzs | Dzr => Self::parse_as(&a.source.read_all()?, a.format, a.game.as_deref())
    }
    "collision" collision::Kcl: |a| { Kcl => Self::parse(&a.source.read_all()?) }
    "collision" collision::Plc: |a| { Plc => Self::parse(&a.source.read_all()?) }
    "collision" collision::Dzb: |a| { Dzb => Self::parse(&a.source.read_all()?) }
    "mkdd" mkdd::Bol: |a| { Bol => Self::parse(&a.source.read_all()?) }
    "mkdd" mkdd::Bco: |a| { Bco => Self::parse(&a.source.read_all()?) }
    "sms" sms::Col: |a| { Col => Self::parse(&a.source.read_all()?) }
    "sms" sms::Rails: |a| { Ral => Self::parse(&a.source.read_all()?) }
    "sms" sms::Tree: |a| { SmsScene => Self::parse(&a.source.read_all()?) }
    "galaxy" galaxy::Bcsv: |a| { Bcsv => Self::parse(&a.source.read_all()?) }
    "cutscene" cutscene::EventList: |a| { EventList => Self::parse(&a.source.read_all()?) }
    "cutscene" cutscene::Cutscene: |a| { Stb => Self::parse(&a.source.read_all()?) }
    "sound" sound::Sound: |a| {
        Ast => Self::parse_ast(&*a.source),
        Afc => Self::parse_afc(&*a.source),
        RawSound => Self::parse_raw(&*a.source)
    }
    "sound" sound::Film: |a| { Thp => Self::parse(&*a.source) }
    "sound" sound::Bank: |a| { Baa | Aaf => Ok(Self::parse(&a.source.read_all()?)) }
    "screen" screen::Messages: |a| { Bmg => Ok(Self::parse(&a.source.read_all()?)) }
    "screen" screen::Font: |a| { Bfn => Ok(Self::parse(&a.source.read_all()?)) }
    "screen" screen::Screen: |a| { Blo => Ok(Self::parse(&a.source.read_all()?)) }
    "screen" screen::Tpl: |a| { Tpl => Ok(Self::parse(&a.source.read_all()?)) }
    "screen" screen::Banner: |a| { Bnr => Ok(Self::parse(&a.source.read_all()?)) }
    "particles" particles::Particles: |a| { Jpa | Jpc => Ok(Self::parse(&a.source.read_all()?)) }
    "code" code::Rel: |a| { Rel => Ok(Self::parse(&a.source.read_all()?)) }
    "oogl" oogl::Document: |a| {
        Mesh | Off | Quad | Vect | Skel | Bez | Oogl | Gcl =>
            Self::read(&*a.source, oogl::Expected::by_name(&a.name))
    }
    "cd" cd::Cue: |a| { Cue => Self::parse(&a.source.read_all()?) }
    "media" Wav: |a| { Wav => Self::parse(&a.source.read_all()?) }
}
