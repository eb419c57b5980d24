//! What `--set` takes. A link ignores what it cannot read, but a script must be told of a slip.

use hexcavate_engine::keys;
use hexcavate_scene::Options;

use crate::terminal;

/// The link keys that the page itself reads.
const OF_THE_PAGE: [&str; 15] = [
    "diff", "item", "ksy", "v", "src", "h", "node", "at", "len", "layer", "in", "data", "with",
    "url", "embed",
];

pub fn parse(text: &str) -> Result<(String, String), String> {
    let (name, given) = text.split_once('=').ok_or("expected KEY=VALUE, such as grid=1")?;
    let refusal = match keys().find(|key| key.name == name) {
        Some(key) => key.refusal(given).map(|wanted| format!("{name} takes {wanted}")),
        None if OF_THE_PAGE.contains(&name) => None,
        None => {
            let distance = |known: &&str| strsim::osa_distance(known, &name.trim().to_lowercase());
            let nearest = keys().map(|key| key.name).chain(OF_THE_PAGE).min_by_key(distance);
            Some(match nearest.filter(|known| distance(known) <= 2) {
                Some(known) => format!("there is no such key; did you mean {known}?"),
                None => "there is no such key; docs/using/links.md lists them".into(),
            })
        }
    };
    refusal.map_or_else(|| Ok((name.to_owned(), given.to_owned())), Err)
}

/// A link's keys may be passed on whole, so those of the page alone are only warned of.
pub fn collect(pairs: &[(String, String)]) -> Options {
    let options: Options = pairs.iter().cloned().collect();
    let unused = OF_THE_PAGE.iter().filter(|name| options.contains_key(**name));
    terminal::warn_all(unused.map(|name| format!("--set: {name} has an effect only in the page")));
    options
}

#[cfg(test)]
mod tests {
    use hexcavate_engine::Explorer;
    use hexcavate_protocol::Session;
    use hexcavate_protocol::messages::{Reply, Request};
    use hexcavate_scene::ControlKind;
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
            let (mount, path) = hexcavate_engine::locate(&samples.path().join(path)).unwrap();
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
