//! What every game does in each frame: its sky follows the camera, and its fog applies.

use std::any::Any;

use hexcavate_scene::{Animator, Fog, FrameInput, Instance, Model, Options};
use serde::{Deserialize, Serialize};

use crate::keys::{ACTORS, FOG, SKY};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Scenery,
    Sky { follows_camera: bool },
    Actor,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rules {
    /// One for each of the scene's models.
    pub roles: Vec<Role>,
    pub options: Options,
    pub fog: Option<Fog>,
}

impl Animator for Rules {
    fn animate(
        &mut self,
        input: FrameInput,
        models: &mut [Model],
        placed: &mut [Instance],
    ) -> bool {
        let [has_fog, has_sky] = [FOG, SKY].map(|key| key.is_on(&self.options) && !input.is_map);
        for (model, role) in models.iter_mut().zip(&self.roles) {
            model.lighting.fog = self.fog.filter(|_| has_fog && !matches!(role, Role::Sky { .. }));
        }
        let has_actors = ACTORS.is_on(&self.options);
        for instance in placed {
            match self.roles[instance.model as usize] {
                Role::Scenery => {}
                Role::Actor => instance.visible = has_actors,
                Role::Sky { follows_camera } => {
                    instance.visible = has_sky;
                    if follows_camera {
                        instance.world_from_model.w_axis = input.eye.extend(1.0);
                    }
                }
            }
        }
        true
    }

    fn configure(&mut self, options: &Options) {
        self.options.clone_from(options);
    }

    fn append(&mut self, later: &mut dyn Any) {
        if let Some(Self { roles, .. }) = later.downcast_mut() {
            self.roles.append(roles);
        }
    }
}
