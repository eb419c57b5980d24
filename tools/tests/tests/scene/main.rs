//! Importing and viewing, with no GPU.

mod actors;
mod invisible;
mod j3d_import;
mod j3d_picking;
mod limits;
mod oogl_import;
mod oogl_keywords;
mod oogl_viewing;
mod playing;
mod posing;
mod roaming;
mod rooms;
mod scripts;
mod support;
mod ta_import;
mod tiny_stage;
mod viewer;
