//! Assembles a course from its archive.

use glam::{Mat4, Vec3};
use hexcavate_collision::Collision;
use hexcavate_core::Result;
use hexcavate_core::mkdd::{Bco, Bol, Object};
use hexcavate_document::outline::thumbnail;
use hexcavate_document::{Context, Document, Item, Located, Section};
use hexcavate_j3d::Bundle;
use hexcavate_j3d::import::add_bti;
use hexcavate_levels::{Found, Place, Play, Role, Site, behind, find_model, namesakes};
use hexcavate_scene::{Fog, Light, Lighting, Marker, MarkerKind, Model, Origin, Shading};
use hexcavate_vfs::{File, file_name, stem};

use crate::detect::prefix;
use crate::markers::{self, world_from};

const PLACES: &str = include_str!("places.txt");
const OBJECTS: &str = include_str!("objects.txt");
const SUFFIXES: [&str; 10] = ["bmd", "bol", "bco", "bti", "bck", "bca", "btk", "brk", "btp", "bdl"];
/// It holds the models that all courses share.
const SHARED_ARCHIVE: &str = "MRAM.arc";

pub(crate) async fn layout(file: &File, _: &Context) -> Result<Document> {
    let bol = file.parse(Bol::parse)?;
    let mut document = Document::warning_of(&bol.warnings);
    document.count("objects", "Objects", bol.objects.len());
    document.count("routes", "Routes", bol.routes.len());
    document.count("laps", "Laps", u32::from(bol.laps));
    Ok(document)
}

/// A name that ends in L is of the plainer copy, for several players.
fn place_of(archive: &str) -> (Option<Place>, bool) {
    let plainer = stem(archive).strip_suffix('L').and_then(|it| Place::of(PLACES, it));
    let is_plainer = plainer.is_some();
    (plainer.or_else(|| Place::of(PLACES, stem(archive))), is_plainer)
}

pub(crate) async fn cards(courses: Vec<Located>) -> Result<Vec<Found>> {
    let mut cards = Vec::new();
    for course in courses {
        let (place, is_plainer) = place_of(course.entry.name());
        let shelf = match place.as_ref().map(|it| it.order) {
            _ if is_plainer => (3, "For several players"),
            Some(..17) => (0, "Races"),
            Some(17..23) => (1, "Battles"),
            _ => (2, "Others"),
        };
        let files = course.children().await.into_iter().map(|it| it.path);
        let picture =
            files.filter(|it| it.to_lowercase().ends_with("_map.bti")).min_by_key(String::len);
        cards.push(Found { picture, ..Found::new(&course, place.as_ref(), shelf) });
    }
    Ok(cards)
}

pub(crate) async fn open(cx: &Context, Located { path, entry }: Located) -> Result<Document> {
    let mut site = Site::new(&cx.options, 0);
    let files = Bundle::read(&entry, &path, &SUFFIXES, &mut site.warnings).await;
    let name = files.0.iter().find_map(|it| prefix(file_name(&it.0))).unwrap_or_default();
    let own = |ending: &str| files.find(&[name, ending].concat());
    for ending in
        ["_course.bol", "_course.bco", "_course.bmd"].into_iter().filter(|it| own(it).is_none())
    {
        site.warnings.push(format!("there is no {name}{ending}"));
    }
    let bol = own("_course.bol").and_then(|it| site.parse(it, Bol::parse, |it| &it.warnings));
    (site.near, site.pace) = (30.0, 4.0);
    if let Some(Bol { ambient: [red, green, blue], light, light_offset, fog, fog_range, .. }) = &bol
    {
        let lights = vec![Light::headlamp(*light, (*light_offset).into())];
        let ambient = Some([*red, *green, *blue, 255]);
        site.lighting = Some(Lighting { lights, ambient, ..Lighting::default() });
        site.rules.fog = Some(Fog { start: fog_range[0], end: fog_range[1], colour: *fog });
    }
    let bol = bol.unwrap_or_default();

    let sky = Role::Sky { follows_camera: bol.sky_follows_camera };
    for (ending, role) in [("_sky", sky), ("_course", Role::Scenery)] {
        let stem = [name, ending].concat();
        let with = namesakes(&files, &stem, ".btk _02.btk _03.btk .btp .brk", Play::Repeat);
        find_model(&files, &stem).and_then(|model| site.stand(model, &with, role, "Course"));
    }
    let mut solid = Vec::new();
    if let Some(file) = own("_course.bco")
        && let Some(bco) = site.parse(file, Bco::parse, |_| &[])
    {
        let collision = Collision::of_bco(file.0, &bco, &mut site.warnings);
        site.add_ground(&collision, "Course");
        solid.extend(collision.solid(Mat4::IDENTITY));
    }
    site.start = bol.starts.first().and_then(|start| behind(world_from(start), 1800.0, &solid));

    let shared = match cx.find_near(&path, SHARED_ARCHIVE).await {
        Ok((path, file)) => {
            Some(Bundle::read(&file.entry, &path, &SUFFIXES, &mut site.warnings).await)
        }
        Err(_) => None,
    };
    let layout = own("_course.bol").map_or("", |it| it.0);
    for object in &bol.objects {
        add_object(&mut site, layout, object, [Some(&files), shared.as_ref()]);
    }
    markers::add_all(&mut site, layout, &bol);
    for material in site.scene.models.iter_mut().flat_map(|model| &mut model.materials) {
        if let Shading::Gx(state) = &mut material.shading
            && state.fog.kind != 0
        {
            state.fog.kind = if bol.is_fog_exponential { 4 } else { 2 };
        }
    }

    let minimap = own("_map.bti").and_then(|file| {
        let mut model = Model::default();
        site.unless_failed(add_bti(&mut model, file))?;
        let elsewhere = Some(hexcavate_document::Place::of_file(file.0));
        let thumbnail = model.frames.first().map(thumbnail);
        Some(Item { thumbnail, elsewhere, ..Item::new(file_name(file.0), "") })
    });
    let archive = if path.is_empty() { file_name(entry.mount()) } else { entry.name() };
    let mut document = site.document(place_of(archive).0.map(|it| it.name), stem(archive));
    document.sections.extend(minimap.map(|item| Section::plain("Minimap", vec![item])));
    Ok(document)
}

/// `archives` are the course's and the shared one.
fn add_object(site: &mut Site, path: &str, object: &Object, archives: [Option<&Bundle>; 2]) {
    let id = format!("{:x}", object.id);
    let line = OBJECTS.lines().find_map(|line| line.strip_prefix(&id)?.strip_prefix(' '));
    let stems = Vec::from_iter(line.unwrap_or("").split_whitespace());
    let mut models = Vec::new();
    for stem in stems.iter().filter(|_| object.is_on_single_screen) {
        let found =
            archives.iter().flatten().find_map(|&files| Some((files, find_model(files, stem)?)));
        let Some((files, file)) = found else {
            // The few with low ids are the shared archive's.
            let is_shared = object.id < 0x10 && archives[1].is_none();
            site.missing.insert(if is_shared {
                SHARED_ARCHIVE.into()
            } else {
                format!("{stem}.bmd")
            });
            continue;
        };
        let mut with = namesakes(files, stem, "_wait.bck .bck .bca", Play::IfRepeating);
        with.truncate(1);
        with.extend(namesakes(files, stem, ".btk .brk", Play::IfRepeating));
        models.extend(site.model(file, &with, Role::Actor, "Object"));
    }
    let name = stems.last().map_or("unnamed".into(), |it| it.to_string());
    let mut origin = Origin::new(format!("{name} · id 0x{id}"), path, object.placement.span);
    object.route.inspect(|route| origin.fact("Route", route.to_string()));
    origin.fact("Parameters", object.parameters.map(|it| it.to_string()).join(", "));
    if !object.is_on_single_screen {
        origin.fact("Shown", "not on a single screen".into());
    }
    let marker =
        Marker::new(&name, MarkerKind::Object, Vec3::from(object.placement.position), origin);
    let scale = Mat4::from_scale(object.placement.scale.into());
    site.add_object(marker, &format!("0x{id}"), world_from(&object.placement) * scale, &models);
}
