//! The view options for plots.

use hexcavate_scene::plot::{Figure, Lens, Projection, Style, Turn};
use hexcavate_scene::{Key, Options, keys};

/// What the options lay over a plot's styles. `None` leaves it to each style.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub smooth: Option<bool>,
    pub edges: Option<bool>,
    pub normals: Option<bool>,
    pub transparent: Option<bool>,
    pub tints_backs: bool,
    /// Scales every face's alpha.
    pub opacity: f32,
    /// Scales every line's width.
    pub width: f32,
    /// The axis whose coordinate colours everything.
    pub colour_axis: Option<usize>,
}

impl Look {
    pub(crate) fn read(options: &Options) -> Self {
        let number = |key: Key| key.number(options).unwrap_or(1.0) as f32;
        Self {
            smooth: Some(keys::SHADING.get(options))
                .filter(|&shading| shading != "file")
                .map(|shading| shading == "smooth"),
            edges: keys::EDGES.given_toggle(options),
            normals: keys::NORMALS.given_toggle(options),
            transparent: keys::ALPHA.given_toggle(options),
            tints_backs: keys::BACKS.is_on(options),
            opacity: number(keys::OPACITY),
            width: number(keys::WIDTH),
            colour_axis: axes(options, keys::COLOUR).map(|[axis]| axis),
        }
    }

    pub fn is_smooth(&self, style: &Style, figure: &Figure) -> bool {
        self.smooth.or(style.smooth).unwrap_or(figure.is_curved)
    }
}

/// Its turn is the one to start from.
pub(super) fn read_lens(options: &Options, dimension: usize) -> Lens {
    let asked = keys::PROJECT.given(options);
    let place = keys::PROJECTIONS.iter().position(|&(name, _)| Some(name) == asked);
    Lens {
        projection: place.map(|place| Projection::ALL[place]),
        axes: axes(options, keys::AXES),
        z_up: keys::Z_UP.is_on(options),
        turn: Turn::parse(keys::TURN.text(options).unwrap_or("").split(','), dimension),
    }
}

/// A list of axes, which links count from 1.
pub(super) fn axes<const N: usize>(options: &Options, key: Key) -> Option<[usize; N]> {
    let axes = key.list(options).map(|axis: usize| axis.checked_sub(1));
    axes.collect::<Option<Vec<_>>>()?.try_into().ok()
}
