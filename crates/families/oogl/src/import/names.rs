//! What handles and the names of files stand for.

use std::collections::{BTreeSet, HashMap};

use glam::Mat4;
use hexcavate_core::{
    limits::DEPTH,
    oogl::{
        Appearance, Document, Expected, Geometry, Image, Link, Material, NTransform, Object, Part,
        Reference, Texture, Transform,
    },
};

use super::{Picture, Source, warn};
use hexcavate_scene::{Error, Result};

/// A thing, and the path of the file that holds it.
pub(super) struct At<'a, T> {
    pub it: &'a T,
    pub file: &'a str,
}

impl<T> Clone for At<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for At<'_, T> {}

impl<'a, T> At<'a, T> {
    /// Something else in the same file.
    pub fn with<U>(self, it: &'a U) -> At<'a, U> {
        At { it, file: self.file }
    }

    /// Tells it from every other thing of its kind.
    pub fn key(self) -> usize {
        std::ptr::from_ref(self.it).addr()
    }
}

/// How far down the tree a walk is. Objects and the links between them each have the limit.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth([usize; 2]);

impl Depth {
    pub fn inside(mut self, object: &Object) -> Result<Self> {
        let count = &mut self.0[usize::from(matches!(object.geometry, Geometry::Link(_)))];
        *count += 1;
        if *count > DEPTH { Err(too_deep()) } else { Ok(self) }
    }
}

type Handles<'a, T> = HashMap<&'a str, At<'a, T>>;

/// Every file's handles. The last definition of a name counts.
pub(super) struct Names<'a> {
    pub source: Source<'a>,
    /// About files that are absent.
    pub warnings: Vec<String>,
    read: BTreeSet<&'a str>,
    /// By the file that uses it.
    colour_maps: HashMap<&'a str, &'a [[f32; 4]]>,
    objects: Handles<'a, Object>,
    transforms: Handles<'a, Transform>,
    wide_transforms: Handles<'a, NTransform>,
    appearances: Handles<'a, Appearance>,
    materials: Handles<'a, Material>,
    textures: Handles<'a, Texture>,
    images: Handles<'a, Image>,
}

/// A kind of thing that can have a handle, and stand for another.
pub(super) trait Linked: Sized {
    fn name(&self) -> Option<&str>;
    fn link(&self) -> Option<&Link>;
    fn handles<'n, 'a>(names: &'n Names<'a>) -> &'n Handles<'a, Self>;
    fn handles_mut<'n, 'a>(names: &'n mut Names<'a>) -> &'n mut Handles<'a, Self>;
    /// The one that a file holds.
    fn held_by(document: &Document) -> Option<&Self>;
}

macro_rules! linked {
    ($kind:ty, $handles:ident $(, $part:path)?) => {
        impl Linked for $kind {
            fn name(&self) -> Option<&str> {
                self.name.as_deref()
            }

            fn link(&self) -> Option<&Link> {
                self.link.as_ref()
            }

            fn handles<'n, 'a>(names: &'n Names<'a>) -> &'n Handles<'a, Self> {
                &names.$handles
            }

            fn handles_mut<'n, 'a>(names: &'n mut Names<'a>) -> &'n mut Handles<'a, Self> {
                &mut names.$handles
            }

            fn held_by(document: &Document) -> Option<&Self> {
                match document.parts.first() {
                    $(Some($part(it)) => Some(it),)?
                    _ => None,
                }
            }
        }
    };
}

linked!(Transform, transforms, Part::Transform);
linked!(NTransform, wide_transforms);
linked!(Appearance, appearances, Part::Appearance);
linked!(Material, materials, Part::Material);
linked!(Texture, textures, Part::Texture);
linked!(Image, images, Part::Image);

impl<'a> Names<'a> {
    pub fn new(source: Source<'a>) -> Result<Self> {
        let mut names = Self {
            source,
            warnings: Vec::new(),
            read: BTreeSet::new(),
            colour_maps: HashMap::new(),
            objects: HashMap::new(),
            transforms: HashMap::new(),
            wide_transforms: HashMap::new(),
            appearances: HashMap::new(),
            materials: HashMap::new(),
            textures: HashMap::new(),
            images: HashMap::new(),
        };
        names.read_file(names.opened(), Depth::default())?;
        // Files that hold no object are read last, since all that they can add is a handle.
        for (file, it) in &source.library.documents {
            names.read_file(At { it, file }, Depth::default())?;
        }
        Ok(names)
    }

    pub fn opened(&self) -> At<'a, Document> {
        At { it: self.source.document, file: self.source.path }
    }

    fn path(&self, reference: At<'_, Reference>) -> Option<&'a str> {
        let key = (reference.file.to_owned(), reference.it.name.clone());
        self.source.library.paths.get(&key).map(String::as_str)
    }

    fn document(&self, reference: At<'_, Reference>) -> Option<At<'a, Document>> {
        let file = self.path(reference)?;
        if file == self.source.path {
            return Some(self.opened());
        }
        Some(At { it: self.source.library.documents.get(file)?, file })
    }

    pub fn picture(&self, reference: At<'_, Reference>) -> Option<At<'a, Picture>> {
        let file = self.path(reference)?;
        Some(At { it: self.source.library.pictures.get(file)?, file })
    }

    /// Empty if the file's map is absent.
    pub fn colour_map(&self, file: &str) -> &'a [[f32; 4]] {
        self.colour_maps.get(file).copied().unwrap_or_default()
    }

    /// The object as it stands after every redefinition.
    pub fn current(&self, object: At<'a, Object>) -> At<'a, Object> {
        object.it.name.as_deref().and_then(|name| self.objects.get(name)).map_or(object, |&it| it)
    }

    pub fn target(&self, link: At<'a, Link>) -> Option<At<'a, Object>> {
        match link.it {
            Link::Handle(name) => self.objects.get(name.as_str()).copied(),
            Link::File(reference) => {
                self.document(link.with(reference)).map(|it| it.with(&it.it.root))
            }
            _ => None,
        }
    }

    /// A thing, then what it links to, and so on.
    pub fn chain<T: Linked>(&self, first: At<'a, T>) -> Result<Vec<At<'a, T>>> {
        let handle = |name: &str| T::handles(self).get(name).copied();
        let (mut chain, mut next) = (Vec::<At<'a, T>>::new(), Some(first));
        while let Some(written) = next {
            let thing = written.it.name().and_then(handle).unwrap_or(written);
            if chain.iter().any(|earlier| earlier.key() == thing.key()) {
                return Err(cycle(thing.it.name().unwrap_or(thing.file)));
            }
            if chain.len() > DEPTH {
                return Err(too_deep());
            }
            chain.push(thing);
            next = match thing.it.link() {
                Some(Link::Handle(name)) => handle(name),
                Some(Link::File(reference)) => (self.document(thing.with(reference)))
                    .and_then(|document| Some(document.with(T::held_by(document.it)?))),
                _ => None,
            };
        }
        Ok(chain)
    }

    /// What a thing stands for in the end.
    pub fn last<T: Linked>(&self, first: At<'a, T>) -> Result<At<'a, T>> {
        Ok(self.chain(first)?.pop().unwrap_or(first))
    }

    pub fn matrix(&self, transform: At<'a, Transform>) -> Result<Mat4> {
        let is_bare = transform.it.name.is_none() && transform.it.link.is_none();
        let last = if is_bare { transform } else { self.last(transform)? };
        Ok(Mat4::from_cols_array(&last.it.matrix))
    }

    fn read_file(&mut self, document: At<'a, Document>, depth: Depth) -> Result<()> {
        if !self.read.insert(document.file) {
            return Ok(());
        }
        for reference in document.it.references() {
            let at = document.with(reference);
            if reference.expected == Expected::ColourMap
                && let Some(Part::ColourMap(rows)) =
                    self.document(at).and_then(|it| it.it.parts.first())
            {
                self.colour_maps.entry(document.file).or_insert(rows);
            }
            let is_needed = !matches!(
                reference.expected,
                Expected::ColourMap | Expected::Other | Expected::Lighting
            );
            if is_needed && self.document(at).is_none() && self.picture(at).is_none() {
                let (name, file) = (&reference.name, document.file);
                let text = format!("\"{name}\", which {file} names, is missing and left out");
                warn(&mut self.warnings, text);
            }
        }
        for part in &document.it.parts {
            match part {
                Part::Object(it) => self.read_object(document.with(it), depth)?,
                Part::Transform(it) => self.define(document.with(it)),
                Part::Appearance(it) => self.read_appearance(document.with(it)),
                Part::Material(it) => self.define(document.with(&**it)),
                Part::Texture(it) => self.read_texture(document.with(it)),
                Part::Image(it) => self.define(document.with(it)),
                _ => {}
            }
        }
        self.read_object(document.with(&document.it.root), depth)
    }

    fn read_object(&mut self, object: At<'a, Object>, depth: Depth) -> Result<()> {
        let depth = depth.inside(object.it)?;
        if let Some(appearance) = &object.it.appearance {
            self.read_appearance(object.with(appearance));
        }
        let children: Vec<&Object> = match &object.it.geometry {
            Geometry::List(children) => children.iter().collect(),
            Geometry::Inst(inst) => {
                inst.transform.iter().for_each(|it| self.define(object.with(it)));
                inst.ntransform.iter().for_each(|it| self.define(object.with(it)));
                let lists = inst.transforms.iter().chain(&inst.texture_transforms);
                lists.chain(&inst.child).collect()
            }
            Geometry::TList(list) => {
                list.transforms.iter().for_each(|it| self.define(object.with(it)));
                list.nested.as_deref().into_iter().collect()
            }
            Geometry::DiscGrp(group) => {
                group.geometry.iter().chain(&group.camera_geometry).collect()
            }
            Geometry::Link(Link::File(reference)) => {
                if let Some(document) = self.document(object.with(reference)) {
                    self.read_file(document, depth)?;
                }
                Vec::new()
            }
            _ => Vec::new(),
        };
        for child in children {
            self.read_object(object.with(child), depth)?;
        }
        self.objects.extend(object.it.name.as_deref().map(|name| (name, object)));
        Ok(())
    }

    fn read_appearance(&mut self, appearance: At<'a, Appearance>) {
        self.define(appearance);
        for material in appearance.it.material.iter().chain(&appearance.it.back_material) {
            self.define(appearance.with(material));
        }
        if let Some(texture) = &appearance.it.texture {
            self.read_texture(appearance.with(&texture.value));
        }
    }

    fn read_texture(&mut self, texture: At<'a, Texture>) {
        self.define(texture);
        texture.it.image.iter().for_each(|it| self.define(texture.with(it)));
        texture.it.transform.iter().for_each(|it| self.define(texture.with(it)));
    }

    fn define<T: Linked>(&mut self, thing: At<'a, T>) {
        T::handles_mut(self).extend(thing.it.name().map(|name| (name, thing)));
    }
}

fn too_deep() -> Error {
    let cause = format!("objects and includes nest deeper than the limit of {DEPTH}");
    Error::new(hexcavate_core::ErrorKind::Limit, cause)
}

/// The file or handle of this name is part of itself.
pub(super) fn cycle(name: &str) -> Error {
    let cause = format!("\"{name}\" includes itself: a cycle passes the depth limit of {DEPTH}");
    Error::new(hexcavate_core::ErrorKind::Limit, cause)
}
