//! The messages between the page and the viewer. Lengths are in CSS pixels, from the top left.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use hexcavate_scene::{Activity, ByteRange, Origin};

#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(tag = "type")]
pub enum Command {
    /// `scale` is the number of device pixels in a CSS pixel.
    Resize {
        width: f32,
        height: f32,
        scale: f32,
    },
    SetTheme {
        theme: Theme,
    },
    SetOptions {
        options: std::collections::BTreeMap<String, String>,
    },
    /// Takes a link's `cam`; without a readable one, goes to the default view.
    SetCamera {
        camera: Option<String>,
    },
    /// Answered by `camera`.
    GetCamera,
    /// Answered by `activity`, if a script is running.
    GetActivity,
    /// Turns the camera, or a plot in the plane that the `drag` option names. A flying camera looks
    /// about.
    Orbit {
        dx: f32,
        dy: f32,
    },
    Pan {
        dx: f32,
        dy: f32,
    },
    /// In a level, takes hold of the selected object if it is under a point. Until it is released,
    /// `orbit` moves it over the ground, and `pan` up and down.
    Grab {
        x: f32,
        y: f32,
    },
    /// Answered by `dragged`, if something has moved.
    Release {
        cancelled: bool,
    },
    /// Magnifies the picture by `factor` about a point. A flying camera goes forward or back.
    Zoom {
        factor: f32,
        x: f32,
        y: f32,
    },
    /// The keys that are held, each axis from -1 to 1. A flying camera moves so from the time
    /// last set until the next `fly`.
    Fly {
        /// Right, up and forward.
        course: [f32; 3],
        /// Right and down.
        turn: [f32; 2],
        fast: bool,
    },
    /// Multiplies the speed of flight. Answered by `speed`.
    Throttle {
        factor: f32,
    },
    /// Fills the view with what is shown, from the same direction.
    Fit,
    FrameSelection,
    /// Answered by `selected`. A level has no opened file, so there it selects nothing.
    Select {
        span: Option<ByteRange>,
    },
    Hover {
        span: Option<ByteRange>,
    },
    /// In a level, selects whatever owns these bytes of the file at `path`: triangles, actors or
    /// markers. That holds for parts that are added later, too. Answered by `hit`, if they are one
    /// object's record or one face's.
    SelectIn {
        path: String,
        span: ByteRange,
    },
    /// Selects what is under a point. Answered by `hit`.
    SelectAt {
        x: f32,
        y: f32,
    },
    /// Hovers over what is under a point. Answered by `hit`.
    HoverAt {
        x: f32,
        y: f32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Event {
    Camera {
        camera: String,
    },
    Activity {
        activity: Activity,
    },
    /// `node` owns the first selected byte that any node owns.
    Selected {
        node: Option<u32>,
    },
    Hit {
        hit: Option<Box<Hit>>,
    },
    Dragged {
        record: Box<HitRecord>,
        by: [f32; 3],
    },
    /// What to write beside markers, and what colours mean. It answers no command, but is sent when
    /// it changes.
    Labels {
        labels: Vec<Label>,
        legend: Vec<(String, [u8; 3])>,
    },
    /// The speed of flight, as a multiple of the usual one.
    Speed {
        speed: f32,
    },
    /// Where the longest clip stands. It answers no command, but is sent when it changes. A level
    /// gives its own clock and a `duration` of 0, about once a second.
    Frame {
        frame: f32,
        duration: f32,
        playing: bool,
    },
}

/// The face, anchor or marker under a point.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct Hit {
    /// Its record in the file.
    pub span: ByteRange,
    /// Its corner list or primitive's header, then its vertices in file order.
    pub related: Vec<ByteRange>,
    pub node: u32,
    pub material: Option<HitMaterial>,
    pub label: String,
    /// In a level, the file that `span` and `related` count in.
    pub path: Option<String>,
    /// For an actor or a marker, what puts it in the world.
    pub record: Option<HitRecord>,
    /// For collision, the record that says how it behaves.
    pub attributes: Option<HitRecord>,
}

/// What a face is drawn with.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct HitMaterial {
    /// Among its model's.
    pub index: u32,
    pub name: String,
    pub span: Option<ByteRange>,
}

/// The record that puts something in a level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct HitRecord {
    pub path: String,
    pub span: ByteRange,
    pub label: String,
    pub facts: Vec<(String, String)>,
}

impl From<Origin> for HitRecord {
    fn from(Origin { path, span, label, facts, .. }: Origin) -> Self {
        Self { path, span, label, facts }
    }
}

/// A marker's name, and where its dot is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "MarkerLabel")]
pub struct Label {
    pub name: String,
    pub x: f32,
    pub y: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Theme {
    #[default]
    Dark,
    Light,
}
