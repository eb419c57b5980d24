use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec2, Vec3, Vec4};
use hexcavate_viewer::{Camera, Shade, Theme, Viewer};

/// From where, and onto what, one picture is drawn.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// In device pixels.
    pub size: [u32; 2],
    /// Device pixels in a CSS pixel, which line widths are given in.
    pub scale: f32,
    pub camera: Camera,
    /// With depth reversed.
    pub clip_from_view: Mat4,
    pub background: [u8; 3],
    pub grid: bool,
    /// Whether a level's wash and bloom apply.
    pub is_graded: bool,
}

/// `View` in `common.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Uniforms {
    clip_from_view: Mat4,
    view_from_world: Mat4,
    plain: Vec4,
    grid_color: Vec4,
    focus: Vec4,
    size: Vec2,
    scale: f32,
    lighting: f32,
    pub has_mask: u32,
    padding: [u32; 3],
}

impl View {
    /// What the viewer's own camera sees, or `None` while it has no area. A view of over
    /// `max_side` pixels is drawn smaller, for the page to stretch.
    pub fn of(viewer: &Viewer, max_side: u32) -> Option<Self> {
        let (size, scale) = viewer.size();
        let scale = scale.min(max_side as f32 / size.max_element());
        let pixels = (size * scale).round().as_uvec2();
        let camera = viewer.camera();
        (pixels.min_element() > 0).then(|| Self {
            size: pixels.into(),
            scale,
            camera,
            clip_from_view: viewer.clip_from_view(camera, viewer.fov(), size.x / size.y),
            background: viewer.theme().background(),
            grid: viewer.settings().grid,
            is_graded: true,
        })
    }

    pub(crate) fn uniforms(&self, viewer: &Viewer) -> Uniforms {
        const CLAY: Vec3 = Vec3::new(0.70, 0.72, 0.76);
        let grid_color = match viewer.theme() {
            Theme::Dark => Vec3::new(0.62, 0.68, 0.80),
            Theme::Light => Vec3::new(0.20, 0.26, 0.38),
        };
        let background = Vec3::from(self.background.map(f32::from)) / 255.0;
        let (plain, lighting) = match viewer.settings().shade {
            Shade::Textured => (Vec4::ZERO, 1.0),
            Shade::Flat => (CLAY.extend(1.0), 1.0),
            // Faces still hide the lines behind them, or the shape would not read.
            Shade::Wire => (background.lerp(grid_color, 0.07).extend(1.0), 0.0),
        };
        Uniforms {
            clip_from_view: self.clip_from_view,
            view_from_world: self.camera.view_from_world(),
            plain,
            grid_color: grid_color.extend(1.0),
            focus: self.camera.target.extend(self.camera.distance),
            size: Vec2::from(self.size.map(|side| side as f32)),
            scale: self.scale,
            lighting,
            has_mask: 0,
            padding: [0; 3],
        }
    }
}
