//! The command line's grammar. Every name here is a promise to scripts.

use std::ffi::OsString;
use std::path::PathBuf;
use std::str::FromStr;

use clap::builder::{OsStringValueParser, TypedValueParser};
use clap::{Parser, Subcommand, ValueHint};
use hexcavate_scene::Options;

use crate::options;

const LONGEST_SIDE: u32 = 16384;

const EXAMPLES: &str = "\
A PATH may lead into archives, and a game folder shows its archives merged in:
  hexcavate ls totala/objects3d
  hexcavate info totala/totala1.hpi/objects3d/armcom.3do
  hexcavate render mod.ufo/objects3d/unit.3do --mount totala -o unit.png
  hexcavate export game.rvz/files/res/Object/Cow.arc/bmdr/cow.bmd -o cow.glb
  hexcavate import cow.png --into game.rvz/files/res/Object/Cow.arc/bmdr/cow.bmd -o mod.iso
  hexcavate diff game.rvz mod.iso
  hexcavate query 'select(.triangles > 500) | .path' totala
  hexcavate serve totala

Exit status: 0 on success, 1 for a bad or missing file, 2 for bad usage.";

/// Explore game assets: list and unpack archives, explain every byte, draw models.
#[derive(Parser)]
#[command(name = "hexcavate", version, after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
    /// Lay another folder or archive over the source, for example to supply textures
    #[arg(long, global = true, value_name = "PATH")]
    pub mount: Vec<PathBuf>,
    /// Print results as JSON
    #[arg(long, global = true)]
    pub json: bool,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    OnFile(FileCommand),
    /// Bring a PNG, a GLB or a BOS into a file, or make a new file of it
    Import(ImportArgs),
    /// Summarise files
    Info {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        view: ViewArgs,
    },
    /// Say what differs between two files, archives, discs or folders, by meaning
    Diff { before: PathBuf, after: PathBuf },
    /// Run a jq filter on each file beneath, nested archives too
    Query {
        /// Its input is what `info --json` gives, with `path` and `fields`
        #[arg(allow_hyphen_values = true)]
        filter: String,
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
    },
    /// Serve the explorer to this machine, with a folder or file open in it
    Serve(ServeArgs),
    /// Print a script that completes commands and options in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Subcommand)]
pub enum FileCommand {
    /// List a folder or archive
    Ls {
        #[arg(default_value = ".")]
        path: PathBuf,
        /// Descend into folders, but not into nested archives
        #[arg(short, long)]
        recursive: bool,
    },
    /// Write a file's bytes to standard output
    Cat {
        path: PathBuf,
        /// Write this layer instead: stored is the bytes before unpacking, decoded after unscrambling
        #[arg(long, value_name = "NAME")]
        layer: Option<String>,
        /// Undo any compression that wraps the whole file; other files are written unchanged
        #[arg(long, conflicts_with = "layer")]
        decompress: bool,
    },
    /// Print a file's fields beside their bytes
    Dissect(DissectArgs),
    /// Parse everything beneath a path, nested archives too, and tally the results
    Check { path: PathBuf },
    /// Unpack a folder, an archive or one file
    Extract {
        path: PathBuf,
        /// The folder to write into; it is made if need be
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Replace files that exist already
        #[arg(short, long)]
        force: bool,
        /// Also unpack nested archives, each into a folder of its name
        #[arg(short, long)]
        recursive: bool,
    },
    /// Rebuild an archive or a disc with other files, or make one of a folder
    Pack(PackArgs),
    /// Give fields new values, and rebuild the file on disk that holds them
    Set {
        path: PathBuf,
        /// A field's path in the dissection and its value, such as 'piece[1]/header/origin/y=2.5'
        #[arg(required = true, value_name = "FIELD=VALUE", value_parser = assignment)]
        values: Vec<(String, String)>,
        /// The fields are those of this Kaitai Struct description
        #[arg(long, value_name = "FILE.ksy")]
        template: Option<PathBuf>,
        #[command(flatten)]
        save: SaveArgs,
    },
    /// Draw a model to a PNG, or moving to a GIF or an APNG, with no grid or markers
    Render(Box<RenderArgs>),
    /// Say how one pixel of what `render` draws gets its colour
    Trace(Box<TraceArgs>),
    /// Convert models and stages to GLB and pictures to PNG, singly or in bulk, or a script to BOS
    Export(ExportArgs),
}

#[derive(clap::Args)]
pub struct DissectArgs {
    pub path: PathBuf,
    /// Print only this field, such as 'piece[0]/header'
    #[arg(value_name = "FIELD", conflicts_with_all = ["csv", "field"])]
    pub named: Option<String>,
    /// The same
    #[arg(long, value_name = "FIELD", conflicts_with = "csv")]
    pub field: Option<String>,
    /// Print only so many levels of fields
    #[arg(long, value_name = "N", conflicts_with = "csv", value_parser = clap::value_parser!(u32).range(1..))]
    pub depth: Option<u32>,
    /// decoded, or stored for the bytes before decompression or unscrambling
    #[arg(long, value_name = "NAME", default_value = "decoded")]
    pub layer: String,
    /// Print one list of records as CSV, such as 'piece[0]/vertices', or . for those at the top
    #[arg(long, value_name = "LIST", conflicts_with = "json")]
    pub csv: Option<String>,
    /// Dissect it by this Kaitai Struct description
    #[arg(long, value_name = "FILE.ksy")]
    pub template: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct SaveArgs {
    /// The file to write. Its suffix chooses the kind; a .zip or a .bps holds only the changes
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// Put only the changed files in the .ufo, .ccx, .gp3 or .hpi
    #[arg(long)]
    pub only_changes: bool,
    /// Replace OUT if it exists already
    #[arg(short, long)]
    pub force: bool,
}

#[derive(clap::Args)]
pub struct PackArgs {
    /// An archive, a disc or a folder
    pub source: PathBuf,
    /// Lay this folder's files over it; a folder that has an archive's name enters that archive
    #[arg(long, value_name = "DIR")]
    pub with: Vec<PathBuf>,
    /// Leave out the file or folder at this path in it
    #[arg(long, value_name = "PATH")]
    pub remove: Vec<String>,
    /// Give the file or folder at this path in it another name
    #[arg(long, value_name = "PATH=NAME", value_parser = assignment)]
    pub rename: Vec<(String, String)>,
    /// Apply this BPS patch to it instead
    #[arg(long, value_name = "FILE", conflicts_with_all = ["with", "remove", "rename", "only_changes"])]
    pub patch: Option<PathBuf>,
    #[command(flatten)]
    pub save: SaveArgs,
}

#[derive(clap::Args)]
pub struct ImportArgs {
    pub file: PathBuf,
    /// The file to bring it into; OUT is then the file on disk that holds that, rebuilt
    #[arg(long, value_name = "PATH")]
    pub into: Option<PathBuf>,
    /// The texture or sequence to replace, or the animation to take [default: the only one, or the one named as FILE is]
    #[arg(long)]
    pub name: Option<String>,
    /// Set an option, such as format=cmpr, mipmaps=1 or frame=2
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = options::parse)]
    pub pairs: Vec<(String, String)>,
    #[command(flatten)]
    pub save: SaveArgs,
}

#[derive(clap::Args)]
pub struct ServeArgs {
    pub path: Option<PathBuf>,
    /// The port to listen on; 0 takes any free one [default: 8370 if that is free]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Serve this built site instead of the one in the program
    #[arg(long, value_name = "DIR")]
    pub site: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct ExportArgs {
    pub path: PathBuf,
    /// A .glb, .png or .bos file, or else a folder for all that lies beneath PATH
    #[arg(short, long, value_name = "FILE|DIR")]
    pub output: PathBuf,
    /// Replace files that exist already
    #[arg(short, long)]
    pub force: bool,
    /// An animation, BMT or BLS for a J3D model [default: each BCK, BCA, BLK and BLA that fits]
    #[arg(long, value_name = "FILE")]
    pub anim: Vec<PathBuf>,
    /// Width and height in pixels, for a PNG of a model
    #[arg(long, value_name = "WxH", default_value = "1024x768", value_parser = size)]
    pub size: [u32; 2],
    #[command(flatten)]
    pub view: ViewArgs,
}

#[derive(clap::Args)]
pub struct ViewArgs {
    /// Set a view option as a link would, such as team=1, lenient=1 or shade=wire
    #[arg(long = "set", value_name = "KEY=VALUE", value_parser = options::parse)]
    pub pairs: Vec<(String, String)>,
}

impl ViewArgs {
    pub fn options(&self) -> Options {
        options::collect(&self.pairs)
    }
}

#[derive(clap::Args)]
pub struct RenderArgs {
    pub path: PathBuf,
    /// The .png file to write, or a .gif or an .apng for a moving picture
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    #[arg(value_parser = OsStringValueParser::new().try_map(png_path))]
    pub output: PathBuf,
    #[command(flatten)]
    pub shot: ShotArgs,
    /// In a moving picture, go once round the model [default: only if nothing else moves]
    #[arg(long)]
    pub turntable: bool,
    /// How long a moving picture is [default: as long as the animation, or else 4]
    #[arg(long, value_name = "N")]
    pub seconds: Option<f64>,
    /// Its frames a second [default: 25]
    #[arg(long, value_name = "N")]
    pub fps: Option<u16>,
}

#[derive(clap::Args)]
pub struct TraceArgs {
    pub path: PathBuf,
    /// Its column and row, from 0 at the top left. Give it again for more
    #[arg(long, required = true, value_name = "X,Y", value_parser = pixel)]
    pub pixel: Vec<[u32; 2]>,
    #[command(flatten)]
    pub shot: ShotArgs,
}

/// What a picture is of.
#[derive(clap::Args)]
pub struct ShotArgs {
    /// Width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1024x768", value_parser = size)]
    pub size: [u32; 2],
    /// Where the camera stands, in scene space [default: in front, with the model fitted]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
    pub eye: Option<[f32; 3]>,
    /// The point that it looks at [default: the model's centre]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = numbers::<3>)]
    pub target: Option<[f32; 3]>,
    /// The vertical field of view
    #[arg(long, value_name = "DEGREES")]
    pub fov: Option<f32>,
    /// The distances of the near and far planes
    #[arg(long, value_name = "NEAR,FAR", value_parser = numbers::<2>)]
    pub clip: Option<[f32; 2]>,
    /// The colour behind the model
    #[arg(long, value_name = "RRGGBB", value_parser = colour)]
    pub background: Option<[u8; 3]>,
    /// Samples a pixel: 1, or 4 for smooth edges [default: 4]
    #[arg(long, value_name = "N")]
    pub samples: Option<u32>,
    /// Pose a J3D model by an animation at a frame, or give it a BMT or a BLS
    #[arg(long, value_name = "FILE@FRAME", value_parser = file_and_frame)]
    pub anim: Vec<(PathBuf, f32)>,
    /// Leave out the pieces or materials of this name
    #[arg(long, value_name = "NAME")]
    pub hide: Vec<String>,
    #[command(flatten)]
    pub view: ViewArgs,
}

impl FileCommand {
    pub fn path(&self) -> &PathBuf {
        match self {
            Self::Ls { path, .. }
            | Self::Cat { path, .. }
            | Self::Check { path }
            | Self::Set { path, .. }
            | Self::Extract { path, .. } => path,
            Self::Pack(args) => &args.source,
            Self::Render(args) => &args.path,
            Self::Trace(args) => &args.path,
            Self::Dissect(args) => &args.path,
            Self::Export(args) => &args.path,
        }
    }
}

fn split<T: FromStr, const N: usize>(text: &str, separators: &[char]) -> Option<[T; N]> {
    let parts = text.split(separators).map(|part| part.trim().parse().ok());
    parts.collect::<Option<Vec<T>>>()?.try_into().ok()
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected an = between the two")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let size = split(text, &['x', 'X'])
        .filter(|size| size.iter().all(|side| (1..=LONGEST_SIDE).contains(side)));
    size.ok_or_else(|| format!("expected a size such as 640x480, up to {LONGEST_SIDE} a side"))
}

fn pixel(text: &str) -> Result<[u32; 2], &'static str> {
    split(text, &[',']).ok_or("expected a column and a row, such as 320,240")
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let numbers = split::<f32, N>(text, &[',']).filter(|all| all.iter().all(|it| it.is_finite()));
    numbers.ok_or_else(|| format!("expected {N} numbers separated by commas"))
}

fn colour(text: &str) -> Result<[u8; 3], String> {
    let digits = text.trim_start_matches('#');
    let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
        Ok([_, red, green, blue]) if is_hex => Ok([red, green, blue]),
        _ => Err("expected six hexadecimal digits, such as 202830".to_owned()),
    }
}

/// Without a frame, the first. Some games' file names hold an @ of their own.
fn file_and_frame(text: &str) -> Result<(PathBuf, f32), String> {
    match text.rsplit_once('@').and_then(|(file, frame)| Some((file, frame.parse::<f32>().ok()?))) {
        Some((file, frame)) if frame.is_finite() && frame >= 0.0 => Ok((file.into(), frame)),
        Some(_) => Err("expected a frame of 0 or more, such as walk.bck@12".to_owned()),
        None => Ok((text.into(), 0.0)),
    }
}

fn png_path(text: OsString) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_known = |suffix: &std::ffi::OsStr| {
        ["png", "gif", "apng"].iter().any(|it| suffix.eq_ignore_ascii_case(it))
    };
    let is_picture = path.extension().is_none_or(is_known);
    is_picture
        .then_some(path)
        .ok_or("render writes only PNG, GIF and APNG, so the suffix must be .png, .gif or .apng")
}
