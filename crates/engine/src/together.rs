//! All the models in a folder or an archive, shown as one level.

use glam::{Mat4, Vec3};
use hexcavate_core::{Error, ErrorKind, Result, SortOnKey};
use hexcavate_document::{
    Context, Descend, Document, Item, Kind, Notice, Place, Purpose, Section, Switch, View, Walk,
};
use hexcavate_scene::keys::{CAMERA, FRAME, SHADE, TOGETHER, WITHOUT};
use hexcavate_scene::limits::MAX_VERTICES;
use hexcavate_scene::{Bounds, Control, Driver, Level, Options, Origin, Scene, Subject};
use hexcavate_vfs::{Entry, join};

use crate::{Explorer, kind};

const MOST_MODELS: usize = 256;

impl Explorer {
    pub(crate) async fn together(&self, top: &Entry, cx: &Context) -> Result<Document> {
        let (mut walk, mut document) = (Walk::inside(top, Descend::Folders), Document::default());
        let without: Vec<usize> = WITHOUT.list(&cx.options).collect();
        let (mut items, mut scenes, mut vertices) = (Vec::new(), Vec::new(), 0);
        while let Some(found) = walk.next().await {
            let found = found.map_err(|error| document.notices.push(Notice::skipped(error)));
            let Some(found) = found.ok().filter(|it| kind(&it.entry) == Kind::Model) else {
                continue;
            };
            if items.len() == MOST_MODELS || vertices > MAX_VERTICES / 4 {
                document.notices.push(Notice::warning(format!(
                    "only the first {} models are shown",
                    items.len()
                )));
                break;
            }
            let (path, place) = (join(&cx.path, &found.path), items.len());
            let is_on = !without.contains(&place);
            let others =
                without.iter().copied().filter(|&it| it != place).chain(is_on.then_some(place));
            let value = Vec::from_iter(others.map(|it| it.to_string())).join(",");
            let switch = Some(Switch { is_on, key: WITHOUT.name.into(), value, reload: true });
            items.push(Item {
                switch,
                elsewhere: Some(Place::of_file(&path)),
                ..Item::new(&found.path, "")
            });
            match if is_on { self.member(&found.entry, &path).await } else { continue } {
                Ok(scene) => {
                    let meshes = scene.placed().flat_map(|it| &it.model.meshes);
                    vertices += meshes.map(|it| it.positions.len() as u64).sum::<u64>();
                    scenes.push(scene);
                }
                Err(error) => document.notices.push(Notice::skipped(found.entry.blame(error))),
            }
        }
        if items.is_empty() {
            document.notices.push(Notice::note("There are no models in here."));
        }
        document.fact("Models", scenes.len());
        document.sections.push(Section::plain("Models", items));
        document.controls.push(Control { default: String::new(), ..TOGETHER.control() });
        document.offers(&[SHADE, CAMERA]);
        document.reads(&[WITHOUT, FRAME]);
        let scene = joined(scenes, TOGETHER.get(&cx.options) == "row");
        Ok(Document { view: View::Scene(scene.into()), ..document })
    }

    async fn member(&self, entry: &Entry, path: &str) -> Result<Scene> {
        let cx = self.context(path, &Options::new(), Purpose::Movie);
        let scene = self.load_file(&entry.open().await?, &cx).await?.scene();
        let refusal = || Error::new(ErrorKind::Unsupported, "this can be shown only by itself");
        let mut scene = scene.filter(|it| it.plotted().is_none()).ok_or_else(refusal)?;
        for model in scene.models.iter_mut().filter(|it| it.origin.path.is_empty()) {
            model.origin =
                Origin { label: entry.name().into(), path: path.into(), ..Origin::default() };
        }
        Ok(scene)
    }
}

fn joined(mut scenes: Vec<Scene>, is_in_rows: bool) -> Scene {
    let radius = |scene: &Scene| scene.bounds().map_or(0.0, Bounds::radius);
    if is_in_rows {
        scenes.sort_on_key(|it| radius(it).to_bits());
    }
    // The first view leaves out a sea or a sky, which would dwarf the rest.
    let (largest, mut seen) = (6.0 * scenes.get(scenes.len() / 2).map_or(0.0, radius), None);
    let (mut all, in_a_row) = (Scene::default(), scenes.len().isqrt().max(3) + 1);
    let (mut corner, mut depth) = (Vec3::ZERO, 0_f32);
    for (place, mut scene) in scenes.into_iter().enumerate() {
        if let Some(Bounds { min, max }) = scene.bounds().filter(|_| is_in_rows) {
            if place % in_a_row == 0 {
                corner = Vec3::Z * (corner.z - std::mem::take(&mut depth));
            }
            let shift = Mat4::from_translation(corner - Vec3::new(min.x, 0.0, max.z));
            scene
                .instances
                .iter_mut()
                .for_each(|it| it.world_from_model = shift * it.world_from_model);
            corner.x += 1.2 * (max.x - min.x);
            depth = depth.max(1.2 * (max.z - min.z));
        }
        all.metres_per_unit = scene.metres_per_unit;
        let is_seen = is_in_rows && radius(&scene) <= largest;
        all.append(scene);
        seen = if is_seen { all.bounds() } else { seen };
    }
    let size = seen.or(all.bounds()).map_or(1.0, Bounds::radius).max(1e-3);
    let start = seen.map(|it| [it.center() + Vec3::new(0.0, 1.2, 1.9) * it.radius(), it.center()]);
    let (floors, effects, markers) = Default::default();
    let (near, pace, rules) = (size / 20_000.0, (size / 2000.0).min(8.0), Driver::idle());
    let level =
        Level { fov: 45.0, near, pace, start, floors, effects, markers, awaits_part: false, rules };
    Scene { subject: Subject::Level(level), ..all }
}
