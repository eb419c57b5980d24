//! The Riivolution file that makes a Wii, or Dolphin, read a mod's files in place of the disc's.

use hexcavate_core::DiscHeader;
use hexcavate_document::{Files, Writer};

pub(crate) struct Discs;

impl Writer for Discs {
    fn beside_mod(&self, disc: &DiscHeader, name: &str, paths: &[String]) -> Files {
        if !disc.is_wii {
            return Files::new();
        }
        let files = paths.iter().filter_map(|path| {
            let on_disc = match path.split_once('/')? {
                (top, rest) if top.eq_ignore_ascii_case("files") => format!("/{}", escaped(rest)),
                (_, "main.dol") => "main.dol".into(),
                _ => return None,
            };
            Some(format!(
                "    <file disc=\"{on_disc}\" external=\"/{}\" create=\"true\"/>\n",
                escaped(path)
            ))
        });
        // Without the region's letter, it would be offered for files that it may not fit.
        let game = escaped(&disc.game_code.chars().take(4).collect::<String>());
        let (title, files) = (escaped(name), files.collect::<String>());
        let xml = format!(
            r#"<wiidisc version="1">
  <id game="{game}"/>
  <options>
    <section name="{title}">
      <option name="{title}" default="1">
        <choice name="Enabled"><patch id="mod"/></choice>
      </option>
    </section>
  </options>
  <patch id="mod">
{files}  </patch>
</wiidisc>
"#
        );
        vec![(format!("riivolution/{name}.xml"), xml.into_bytes())]
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}
