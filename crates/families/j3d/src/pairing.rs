//! Which animations in one archive or folder go with which models. No file lists another: the
//! game's code pairs them. So this goes by what they drive, their names and their folders.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use hexcavate_core::j3d::{Animation, BlendShapes, JointAnimationHeader, MaterialSet, Model};
use hexcavate_core::{Format, Result, Span};
use hexcavate_vfs::{Entry, file_name, parent};

use crate::detect::is_kind_folder;
use crate::load::moves_joints;
use crate::morphing::mixes_shapes;

/// Unrelated models seldom agree on this many joints or shapes.
const TELLING_COUNT: usize = 5;
/// A shorter name begins other words by chance.
const TELLING_LETTERS: usize = 4;

pub(super) struct Near {
    /// From the top of the scope.
    pub name: String,
    pub path: String,
    pub entry: Entry,
}

/// Something that can be laid over a model.
pub(crate) struct Offer {
    /// What `Sources::find_near` finds it by.
    pub(crate) name: String,
    pub(crate) path: String,
    pub(crate) fit: Fit,
    /// Whether it has the model's name, and lies with it.
    pub(crate) is_namesake: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fit {
    Frames(u16),
    /// The model has only some of the materials that it names.
    Partly,
    MaterialSet,
    BlendShapes,
    /// It cannot be read, so it may fit.
    Damaged,
}

/// What an animation binds by index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Count {
    Joints(usize),
    Shapes(usize),
    /// Any model has vertices for blend shapes to move, so this proves as little as one joint.
    Vertices,
}

/// What a model has for an animation to drive.
pub(super) struct Parts {
    counts: [Count; 3],
    materials: BTreeSet<String>,
}

enum Drives {
    /// With no duration, it holds blend shapes.
    Indices(Count, Option<u16>),
    /// With no duration, it is a material set.
    Materials(Vec<String>, Option<u16>),
    Damaged,
}

/// Some of the models: those in one home, those of one name, those with both, or all.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Group {
    home: Option<String>,
    stem: Option<String>,
}

/// Indices into the overlays.
type Lists<Key> = HashMap<Key, Vec<usize>>;

/// What the overlays drive.
#[derive(Default)]
struct Index {
    drives: Vec<Drives>,
    by_count: Lists<Count>,
    by_material: Lists<String>,
    /// The damaged, and the sets that hold only textures, by their homes.
    unbound: Lists<String>,
}

#[derive(Default)]
pub(super) struct Pairing {
    /// Each is read only if it could be a rival for an animation.
    models: Vec<(Near, OnceCell<Option<Parts>>)>,
    groups: HashMap<Group, Vec<usize>>,
    /// Animations and material sets, in order of name.
    overlays: Vec<Near>,
    by_home_and_stem: Lists<(String, String)>,
    index: OnceCell<Index>,
    /// For each count, the animations that each group of models gets.
    shares: RefCell<HashMap<Count, Rc<Lists<Group>>>>,
}

fn stem(path: &str) -> String {
    file_name(path).split('.').next().unwrap_or("").to_lowercase()
}

/// The folder that a file is in, counting `bmdr` and `bck` as the one above them.
fn home(path: &str) -> String {
    let folder = parent(path);
    if is_kind_folder(file_name(folder)) { parent(folder) } else { folder }.to_owned()
}

/// Every group that the model at `path` is in. `crab_model1` is the model of `crab_walk`.
fn groups_of(path: &str) -> [Group; 4] {
    let whole = stem(path);
    let short = whole.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix("_model");
    let (home, stem) = (Some(home(path)), Some(short.unwrap_or(&whole).to_owned()));
    [(home.clone(), stem.clone()), (None, stem), (home, None), (None, None)]
        .map(|(home, stem)| Group { home, stem })
}

/// The names that a model could have if this animation is called after it, the longest first.
fn prefixes(path: &str) -> Vec<String> {
    let stem = stem(path);
    let ends = stem.char_indices().filter(|&(at, c)| at >= TELLING_LETTERS || !c.is_alphabetic());
    let ends = ends.map(|(at, _)| at).chain([stem.len()]).rev();
    ends.filter(|&end| end > 0).map(|end| stem[..end].to_owned()).collect()
}

impl Parts {
    pub fn of(model: &Model) -> Self {
        Self {
            counts: [
                Count::Joints(model.joints.len()),
                Count::Shapes(model.shapes.len()),
                Count::Vertices,
            ],
            materials: model.materials.iter().map(|material| material.name.clone()).collect(),
        }
    }
}

impl Count {
    fn number(self) -> usize {
        match self {
            Self::Joints(number) | Self::Shapes(number) => number,
            Self::Vertices => 1,
        }
    }
}

impl Drives {
    async fn read(entry: &Entry) -> Result<Self> {
        let file = entry.open().await?;
        if moves_joints(file.format) {
            let header = JointAnimationHeader::parse(&file.contents.read(Span::new(0, 1024))?)?;
            return Ok(Self::Indices(Count::Joints(header.joints.into()), Some(header.duration)));
        }
        if file.format == Format::Bmt {
            let materials = file.parse(MaterialSet::parse)?.materials.into_iter();
            return Ok(Self::Materials(materials.map(|material| material.name).collect(), None));
        }
        if file.format == Format::Bls {
            return file.parse(BlendShapes::parse).map(|_| Self::Indices(Count::Vertices, None));
        }
        let animation = file.parse(Animation::parse)?;
        let names = animation.material_names().map(String::from);
        Ok(match animation.visibility.len() {
            _ if mixes_shapes(&animation) => {
                Self::Indices(Count::Vertices, Some(animation.duration))
            }
            0 => Self::Materials(names.collect(), Some(animation.duration)),
            shapes => Self::Indices(Count::Shapes(shapes), Some(animation.duration)),
        })
    }

    fn fit(&self, parts: &Parts) -> Fit {
        match self {
            Self::Materials(_, None) => Fit::MaterialSet,
            Self::Materials(names, _) if !names.iter().all(|it| parts.materials.contains(it)) => {
                Fit::Partly
            }
            Self::Indices(_, None) => Fit::BlendShapes,
            Self::Indices(_, Some(frames)) | Self::Materials(_, Some(frames)) => {
                Fit::Frames(*frames)
            }
            Self::Damaged => Fit::Damaged,
        }
    }
}

fn listed<Key: Eq + std::hash::Hash>(lists: &Lists<Key>, key: &Key) -> Vec<usize> {
    lists.get(key).cloned().unwrap_or_default()
}

impl Pairing {
    pub fn new(files: impl Iterator<Item = Near>) -> Self {
        let mut pairing = Self::default();
        for file in files {
            if matches!(Format::from_name(&file.name), Format::Bmd | Format::Bdl) {
                for group in groups_of(&file.path) {
                    pairing.groups.entry(group).or_default().push(pairing.models.len());
                }
                pairing.models.push((file, OnceCell::new()));
            } else {
                let key = (home(&file.path), stem(&file.path));
                pairing.by_home_and_stem.entry(key).or_default().push(pairing.overlays.len());
                pairing.overlays.push(file);
            }
        }
        pairing
    }

    pub fn has_one_model(&self) -> bool {
        self.models.len() <= 1
    }

    fn namesakes(&self, model: &str) -> Vec<usize> {
        listed(&self.by_home_and_stem, &(home(model), stem(model)))
    }

    pub fn material_set_of(&self, model: &str) -> Option<&Near> {
        let mut files = self.namesakes(model).into_iter().map(|index| &self.overlays[index]);
        files.find(|file| Format::from_name(&file.name) == Format::Bmt)
    }

    async fn index(&self) -> &Index {
        if let Some(index) = self.index.get() {
            return index;
        }
        let mut index = Index::default();
        for (place, file) in self.overlays.iter().enumerate() {
            let drives = Drives::read(&file.entry).await.unwrap_or(Drives::Damaged);
            match &drives {
                Drives::Indices(count, _) => index.by_count.entry(*count).or_default().push(place),
                Drives::Materials(names, _) if !names.is_empty() => {
                    for name in names {
                        index.by_material.entry(name.clone()).or_default().push(place);
                    }
                }
                Drives::Materials(_, Some(_)) => {}
                _ => index.unbound.entry(home(&file.path)).or_default().push(place),
            }
            index.drives.push(drives);
        }
        self.index.get_or_init(|| index)
    }

    async fn parts(&self, model: usize) -> Option<&Parts> {
        let (file, parts) = &self.models[model];
        if parts.get().is_none() {
            let model = file.entry.open().await.and_then(|file| file.parse(Model::parse));
            parts.get_or_init(|| model.ok().as_ref().map(Parts::of));
        }
        parts.get()?.as_ref()
    }

    /// How many models of a group have `count`: none, one, or two for any more.
    async fn takers(&self, group: &Group, count: Count) -> usize {
        let mut takers = 0;
        for &model in self.groups.get(group).into_iter().flatten() {
            let parts = self.parts(model).await;
            takers += usize::from(parts.is_some_and(|parts| parts.counts.contains(&count)));
            if takers == 2 {
                break;
            }
        }
        takers
    }

    /// The fewer joints or shapes, the less that their number proves, and the more that a name or
    /// a folder must.
    async fn shares(&self, count: Count) -> Rc<Lists<Group>> {
        if let Some(shares) = self.shares.borrow().get(&count) {
            return shares.clone();
        }
        let (mut shares, mut known) = (Lists::<Group>::new(), HashMap::new());
        let mut takers = async |group: &Group| {
            if self.groups.contains_key(group) && !known.contains_key(group) {
                known.insert(group.clone(), self.takers(group, count).await);
            }
            known.get(group).copied().unwrap_or(0)
        };
        for place in listed(&self.index().await.by_count, &count) {
            let path = &self.overlays[place].path;
            let local = Group { home: Some(home(path)), stem: None };
            let mut owner = None;
            'search: for home in [local.home.clone(), None] {
                for stem in prefixes(path) {
                    let group = Group { home: home.clone(), stem: Some(stem) };
                    if takers(&group).await > 0 {
                        owner = Some(group);
                        break 'search;
                    }
                }
            }
            let is_plural = count.number() > 1;
            let others = match takers(&local).await {
                _ if owner.is_some() && count.number() < TELLING_COUNT => None,
                0 => (is_plural || self.has_one_model()).then(Group::default),
                locals => (is_plural || locals == 1).then_some(local),
            };
            for group in owner.into_iter().chain(others) {
                shares.entry(group).or_default().push(place);
            }
        }
        self.shares.borrow_mut().entry(count).or_insert(Rc::new(shares)).clone()
    }

    /// For a model of this scope.
    pub async fn offers(&self, model: &str, parts: &Parts) -> Vec<Offer> {
        let index = self.index().await;
        let mut places = match self.has_one_model() {
            true => index.unbound.values().flatten().copied().collect(),
            false => listed(&index.unbound, &home(model)),
        };
        let namesakes = self.namesakes(model);
        let is_set = |place: &&usize| matches!(index.drives[**place], Drives::Materials(_, None));
        places.extend(namesakes.iter().filter(is_set));
        for count in parts.counts {
            let shares = self.shares(count).await;
            places.extend(groups_of(model).iter().flat_map(|group| listed(&shares, group)));
        }
        self.offered(places, parts, &namesakes).await
    }

    /// For a model of another scope, of which it may be the only one.
    pub async fn offers_from_afar(&self, model: &str, parts: &Parts, is_alone: bool) -> Vec<Offer> {
        let (index, [Group { stem, .. }, ..]) = (self.index().await, groups_of(model));
        let is_called_after = |place: usize| {
            stem.as_ref().is_some_and(|stem| prefixes(&self.overlays[place].path).contains(stem))
        };
        let mut places = listed(&index.unbound, &String::new());
        places.retain(|&place| !matches!(index.drives[place], Drives::Damaged));
        for count in parts.counts {
            let is_telling = is_alone || count.number() > 1;
            let fitting = listed(&index.by_count, &count).into_iter();
            places.extend(fitting.filter(|&place| is_telling || is_called_after(place)));
        }
        self.offered(places, parts, &[]).await
    }

    /// Those at `places`, and whatever names one of the model's materials.
    async fn offered(&self, places: Vec<usize>, parts: &Parts, namesakes: &[usize]) -> Vec<Offer> {
        let index = self.index().await;
        let by_material = parts.materials.iter().flat_map(|name| listed(&index.by_material, name));
        let places: BTreeSet<_> = places.into_iter().chain(by_material).collect();
        let offer = |place: usize| Offer {
            name: self.overlays[place].name.clone(),
            path: self.overlays[place].path.clone(),
            fit: index.drives[place].fit(parts),
            is_namesake: namesakes.contains(&place),
        };
        places.into_iter().map(offer).collect()
    }

    pub async fn models_for(&self, animation: &str) -> Vec<String> {
        let Some(place) = self.overlays.iter().position(|file| file.path == animation) else {
            return Vec::new();
        };
        let drives = &self.index().await.drives[place];
        let shares = match drives {
            Drives::Indices(count, _) => self.shares(*count).await,
            _ => Rc::default(),
        };
        let groups: Vec<_> = shares.iter().filter(|(_, places)| places.contains(&place)).collect();
        let mut paths = Vec::new();
        for (model, (file, _)) in self.models.iter().enumerate() {
            let is_taker = match drives {
                Drives::Indices(count, _) => {
                    groups.iter().any(|(group, _)| groups_of(&file.path).contains(group))
                        && self.parts(model).await.is_some_and(|it| it.counts.contains(count))
                }
                Drives::Materials(names, _) => (self.parts(model).await)
                    .is_some_and(|parts| names.iter().any(|name| parts.materials.contains(name))),
                Drives::Damaged => false,
            };
            paths.extend(is_taker.then(|| file.path.clone()));
        }
        paths
    }
}
