//! A file once opened, in terms that say nothing of its format.

use std::rc::Rc;

use hexcavate_core::{Error, Result, Span, Warning};
use hexcavate_scene::{Bounds, Control, Key, Model, Options, Scene};
use hexcavate_vfs::{File, Pending};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{
    Accepts, Block, CodeLine, Fact, Gallery, Info, Item, Kind, Message, Notice, Picture, Place,
    Program, Purpose, ScriptPanel, Section, Shelf, Stream, Swatch, Value,
};

/// Each path, and its bytes.
pub type Files = Vec<(String, Vec<u8>)>;

type ExportFiles = dyn FnOnce(&str) -> Result<Files>;

#[derive(Default)]
pub struct Document {
    pub view: View,
    /// The rest of a scene that is too large to wait for.
    pub later: Option<Rc<dyn Parts>>,
    /// Its keys of `info --json`, which scripts rely on.
    pub info: Info,
    /// Facts that come even before its format and size.
    pub headline: Vec<Fact>,
    pub facts: Vec<Fact>,
    pub names: Vec<Name>,
    pub notices: Vec<Notice>,
    pub controls: Vec<Control>,
    /// The link keys that it reads beside its controls', and what each is if a link lacks it.
    pub defaults: Options,
    pub accepts: Option<Accepts>,
    pub sections: Vec<Section>,
    pub script: Option<ScriptPanel>,
    pub details: Vec<Block>,
    /// Given a stem, the files of a bulk export, where those are not just the view's.
    pub export_files: Option<Box<ExportFiles>>,
    /// The path of a file whose picture and headline head the page.
    pub banner: Option<String>,
    /// The other files that its view needs, and the link keys that lead to them.
    pub shared: (Files, Options),
}

#[derive(Default)]
pub enum View {
    #[default]
    Bytes,
    /// Its bytes, with the list that has this place in its dissection shown as a table.
    Table(u32),
    /// It can be listed like a folder.
    Listing,
    Scene(Box<Scene>),
    Pictures(Gallery),
    Colours(Vec<Swatch>),
    Text(String),
    Code(Vec<CodeLine>),
    Tree(Vec<Item>),
    Cards(Vec<Shelf>),
    /// A whole WAV file.
    Sound(Vec<u8>),
    Player(Box<dyn Stream>),
    Program(Box<dyn Program>),
    /// One is changed by importing a CSV with the columns `index` and `text`.
    Messages(Vec<Message>),
}

pub trait Parts {
    /// What each holds.
    fn names(&self) -> Vec<String>;

    /// To be [appended](Scene::append) in order. Whatever goes wrong is among its notices.
    fn part(&self, index: usize) -> Pending<'_, (Scene, Vec<Notice>)>;
}

/// Something in a file that search can find.
pub struct Name {
    pub sort: Sort,
    pub text: String,
    /// What it is, in lower-case words that also find it.
    pub about: String,
    pub span: Option<Span>,
    /// For something that has a model elsewhere: where that is stored, and the way to it.
    pub model: Option<Box<(String, Place)>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Sort {
    Unit,
    Piece,
    Joint,
    Material,
    /// As a model names it.
    Texture,
    /// One of the many pictures in a file.
    Sequence,
    /// A line of a game's text.
    Message,
    /// A function or a variable.
    Symbol,
    Bytes,
    #[serde(untagged)]
    Path(Kind),
}

impl Name {
    pub fn new(sort: Sort, text: &str, span: impl Into<Option<Span>>) -> Self {
        Self { sort, text: text.to_owned(), about: String::new(), span: span.into(), model: None }
    }
}

impl Document {
    pub fn of(view: View) -> Self {
        Self { view, ..Self::default() }
    }

    /// With what a parser read past.
    pub fn warning_of(warnings: &[Warning]) -> Self {
        Self { notices: warnings.iter().map(Notice::from).collect(), ..Self::default() }
    }

    /// For what was read before a fault. People see that with the fault, and scripts get the fault.
    pub fn despite(fault: Option<Error>, file: &File, purpose: &Purpose) -> Result<Self> {
        let notice = match (fault.map(|it| file.entry.blame(it)), purpose) {
            (None, _) => None,
            (Some(fault), Purpose::Page | Purpose::Thumbnail) => {
                Some(Notice::failure(&fault, true))
            }
            (Some(fault), Purpose::Export | Purpose::Download) => Some(Notice::omission(&fault)),
            (Some(fault), _) => return Err(fault),
        };
        Ok(Self { notices: Vec::from_iter(notice), ..Self::default() })
    }

    /// Makes it a file that is one picture.
    pub fn show_picture(&mut self, name: &str, picture: Picture) {
        self.count("width", "Width", picture.bitmap.width);
        self.count("height", "Height", picture.bitmap.height);
        self.view = View::Pictures(Gallery::still(name, picture));
    }

    pub fn fact(&mut self, label: &str, value: impl ToString) {
        self.facts.push(Fact::new(label, value));
    }

    pub fn link_fact(&mut self, label: &str, value: &str, path: &str) {
        self.facts.push(Fact { path: Some(path.to_owned()), ..Fact::new(label, value) });
    }

    /// Adds both a key of `info` and a fact.
    pub fn count(&mut self, key: &'static str, label: &str, count: impl Into<Value>) {
        let count = count.into();
        self.fact(label, &count);
        self.info.add(key, count);
    }

    pub fn reads(&mut self, keys: &[Key]) {
        keys.iter().for_each(|key| key.set(&mut self.defaults, key.default));
    }

    pub fn offers(&mut self, keys: &[Key]) {
        self.controls.extend(keys.iter().map(Key::control));
    }

    /// The keys that every model has. The counts are of what the file stores.
    pub fn count_model(&mut self, [vertices, faces, triangles]: [u64; 3], nodes: usize) {
        self.info.add("nodes", nodes);
        self.count("vertices", "Vertices", vertices);
        self.count("faces", "Faces", faces);
        self.count("triangles", "Triangles", triangles);
    }

    /// And those that follow them.
    pub fn name_parts(&mut self, materials: usize, nodes: Vec<String>, textures: Vec<String>) {
        self.info.add("materials", materials);
        self.info.add("textures", textures.len());
        self.info.add("node_names", nodes);
        self.info.add("texture_names", textures);
    }

    /// The keys that say what a model's surfaces are made of.
    #[inline(never)]
    pub fn list_looks(&mut self, model: &Model) {
        let name = |index: usize| Some(model.textures.get(index)?.name.clone());
        let materials = model.materials.iter().map(|own| {
            let textures = Vec::from_iter(own.textures().filter_map(name));
            Value::map([("name", own.name.clone().into()), ("textures", textures.into())])
        });
        // A texture that another stands in for is listed, and the stand-in is not.
        let stand_ins = Vec::from_iter(model.textures.iter().filter_map(|own| own.stand_in));
        let stored = (0..).zip(&model.textures).filter(|it| !stand_ins.contains(&it.0));
        let textures = stored.filter_map(|(_, own)| {
            let (frame, name) = (model.frames_of(own).first()?, own.name.clone().into());
            let format =
                if own.format.is_empty() { Value::Null } else { own.format.clone().into() };
            Some(Value::map([
                ("name", name),
                ("format", format),
                ("width", frame.width.into()),
                ("height", frame.height.into()),
            ]))
        });
        self.info.add("material_list", Vec::from_iter(materials));
        self.info.add("texture_list", Vec::from_iter(textures));
    }

    pub fn bound(&mut self, bounds: Option<Bounds>) {
        // Adding zero turns -0 into 0.
        let corners = bounds.map(|all| [all.min, all.max].map(|corner| (corner + 0.0).to_array()));
        self.info.add("bounds", corners.unwrap_or_default());
    }

    pub fn scene(self) -> Option<Scene> {
        if let View::Scene(scene) = self.view { Some(*scene) } else { None }
    }
}
