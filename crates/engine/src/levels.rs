//! What became of each stage on a disc, for an owner to paste into a bug report.

use hexcavate_scene::tp::Place;
use hexcavate_scene::{Options, Scene};
use serde::Serialize;

use crate::{Checked, Explorer};

/// Its fields are keys of `check --json`, which scripts rely on.
#[derive(Debug, Default, Serialize)]
pub struct StageReport {
    pub place: Option<&'static str>,
    pub rooms: usize,
    pub models: usize,
    pub materials: usize,
    /// With instances counted.
    pub triangles: u64,
    /// The instances that actors' records give.
    pub actors: usize,
    /// The actors and starts that have no model.
    pub markers: usize,
    pub warnings: Vec<String>,
}

impl StageReport {
    fn of(scene: &Scene) -> Self {
        Self {
            models: scene.models.len(),
            materials: scene.models.iter().map(|model| model.materials.len()).sum(),
            triangles: scene.triangle_count(),
            actors: scene.instances.iter().filter(|instance| instance.origin.is_some()).count(),
            markers: scene.world.as_ref().map_or(0, |world| world.markers.len()),
            ..Self::default()
        }
    }
}

impl Explorer {
    /// Assembles each stage below `root`, with all its rooms in layer 0, until `report` returns
    /// false. Paths are relative to `root`.
    pub async fn check_stages(&self, root: &str, mut report: impl FnMut(Checked) -> bool) {
        let mut stages = self.stages_below(root).await;
        stages.sort_by(|a, b| a.name.cmp(&b.name));
        for found in stages {
            let rooms = found.rooms.iter().map(u8::to_string).collect::<Vec<_>>().join(",");
            let (stage, error) =
                match self.open_stage(&found.path, &Options::from([("rooms".into(), rooms)])).await
                {
                    Ok(Some(stage)) => {
                        let (scene, warnings) = stage.whole(self).await;
                        let place = Place::of(&found.name).map(|place| place.name);
                        (
                            Some(StageReport {
                                place,
                                rooms: found.rooms.len(),
                                warnings,
                                ..StageReport::of(&scene)
                            }),
                            None,
                        )
                    }
                    other => (None, other.err().map(|error| error.to_string())),
                };
            let path = found
                .path
                .get(root.len()..)
                .unwrap_or(&found.path)
                .trim_start_matches('/')
                .to_owned();
            let ok = error.is_none();
            if !report(Checked { path, format: "stage", ok, error, stage, ..Checked::default() }) {
                return;
            }
        }
    }
}
