//! What `--set` takes. A link ignores what it cannot read, but a script must be told of a slip.

use hexcavate_explorer::{Camera, Options};

use crate::terminal;

#[derive(Clone, Copy)]
enum Value {
    Toggle,
    OneOf(&'static [&'static str]),
    /// A whole number from 0 to this.
    UpTo(u32),
    Number,
    /// Separated by commas, as the next are.
    WholeNumbers,
    Numbers,
    Camera,
    Text,
    /// It is for the page alone.
    Unused,
}

const KEYS: &[(&str, Value)] = &[
    ("grid anchors undrawn loop bright fog masks sea lenient script kingdoms", Value::Toggle),
    ("edges normals alpha backs zup", Value::Toggle),
    ("palettes lights sun sky clouds refraction bloom codes twilight actors", Value::Toggle),
    ("markers mirror", Value::Toggle),
    ("shade", Value::OneOf(&["textured", "flat", "wire"])),
    ("shading", Value::OneOf(&["file", "smooth", "flat"])),
    ("project", Value::OneOf(&["divide", "ortho", "perspective", "stereo"])),
    ("camera", Value::OneOf(&["fly", "orbit"])),
    ("team", Value::UpTo(9)),
    ("story", Value::UpTo(14)),
    ("weather", Value::UpTo(64)),
    ("seq", Value::UpTo(u32::MAX)),
    ("speed opacity width hour", Value::Number),
    ("hide hidemat hideshape tev axes rooms start", Value::WholeNumbers),
    ("frame turn", Value::Numbers),
    ("cam", Value::Camera),
    ("anim calls unit texture color drag", Value::Text),
    ("v src h node at len layer in data with url embed", Value::Unused),
];

fn keys() -> impl Iterator<Item = (&'static str, Value)> {
    KEYS.iter().flat_map(|&(names, value)| names.split(' ').map(move |name| (name, value)))
}

impl Value {
    /// What it should have been, unless `text` will do. An empty value asks for the default.
    fn fault(self, text: &str) -> Option<String> {
        let items = || text.split(',').map(str::trim).filter(|item| !item.is_empty());
        let is_number = |text: &str| text.parse().is_ok_and(f32::is_finite);
        let (is_right, wanted) = match self {
            Self::Toggle => (matches!(text, "0" | "1"), "0 or 1".into()),
            Self::OneOf(words) => (words.contains(&text), format!("one of {}", words.join(", "))),
            Self::UpTo(most) => (
                text.parse().is_ok_and(|number: u32| number <= most),
                format!("a whole number from 0 to {most}"),
            ),
            Self::Number => (is_number(text), "a number, such as 1.5".into()),
            Self::WholeNumbers => (
                items().all(|item| item.parse::<u32>().is_ok()),
                "whole numbers, separated by commas".into(),
            ),
            Self::Numbers => (items().all(is_number), "numbers, separated by commas".into()),
            Self::Camera => (Camera::parse(text).is_some(), "x,y,z,yaw,pitch,distance".into()),
            Self::Text | Self::Unused => return None,
        };
        (!is_right && !text.is_empty()).then_some(wanted)
    }
}

pub fn parse(text: &str) -> Result<(String, String), String> {
    let (key, given) = text.split_once('=').ok_or("expected KEY=VALUE, such as team=1")?;
    let Some((_, value)) = keys().find(|(name, _)| *name == key) else {
        let distance = |name: &&str| strsim::osa_distance(name, &key.trim().to_lowercase());
        let nearest = keys().map(|(name, _)| name).min_by_key(distance);
        return Err(match nearest.filter(|name| distance(name) <= 2) {
            Some(name) => format!("there is no such key; did you mean {name}?"),
            None => "there is no such key; docs/links.md lists them".into(),
        });
    };
    match value.fault(given) {
        Some(wanted) => Err(format!("{key} takes {wanted}")),
        None => Ok((key.to_owned(), given.to_owned())),
    }
}

/// A link's keys may be passed on whole, so those of the page alone are only warned of.
pub fn collect(pairs: &[(String, String)]) -> Options {
    let options: Options = pairs.iter().cloned().collect();
    let unused =
        keys().filter(|(key, value)| matches!(value, Value::Unused) && options.contains_key(*key));
    terminal::warn_all(
        unused.map(|(key, _)| format!("--set: {key} has an effect only in the page")),
    );
    options
}

#[cfg(test)]
mod tests {
    use hexcavate_explorer::page::Session;
    use hexcavate_explorer::page::protocol::{Reply, Request};
    use hexcavate_explorer::vfs::disk;
    use hexcavate_explorer::{ControlKind, Explorer};
    use pollster::block_on;

    #[test]
    fn whatever_the_page_can_put_in_a_link_can_be_set() {
        let samples = tempfile::tempdir().unwrap();
        hexcavate_samples::write_site(samples.path()).unwrap();
        let mut tried = 0;
        for path in [
            "sample-game/objects3d/mattock.3do",
            "sample-game/maps/skerry.tnt",
            "sample-surfaces/klein-bottle.mesh",
            "sample-surfaces/torus.mesh",
            "sample-disc/sample.gcz/files/res/Stage/F_HX100",
            "sample-disc/sample.gcz/files/res/Object/Koi.arc/bmdr/koi.bmd",
        ] {
            let (mount, path) = disk::locate(&samples.path().join(path)).unwrap();
            let session = Session::new(block_on(Explorer::mount(vec![mount])).unwrap());
            let opened = block_on(session.answer(Request::Open { path, options: [].into() }));
            let Ok(Reply::Open(document)) = opened else { panic!("a sample did not open") };
            let mut pairs: Vec<_> = document.defaults.keys().map(|key| format!("{key}=")).collect();
            for control in &document.controls {
                pairs.push(format!("{}={}", control.key, control.default));
                if let ControlKind::Choice { options } = &control.kind {
                    pairs.extend(options.iter().map(|it| format!("{}={}", control.key, it.value)));
                }
            }
            pairs.iter().for_each(|pair| assert_eq!(super::parse(pair).err(), None, "{pair}"));
            tried += pairs.len();
        }
        assert!(tried > 80, "{tried}");
    }
}
