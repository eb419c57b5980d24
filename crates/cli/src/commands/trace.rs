use std::fmt::Display;
use std::io::Write;

use hexcavate_engine::Explorer;
use hexcavate_render::trace::{Fragment, Outcome, Trace};
use hexcavate_render::trace_pixels;
use hexcavate_scene::ByteRange;

use super::render::{failure, stage};
use crate::args::TraceArgs;
use crate::failure::Result;
use crate::terminal::{self, printable};

pub async fn run(
    explorer: &Explorer,
    path: &str,
    args: &TraceArgs,
    json: bool,
    out: &mut dyn Write,
) -> Result<()> {
    let (scene, request) = stage(explorer, (path, &args.path), &args.shot, false).await?;
    for trace in trace_pixels(scene, &request, &args.pixel).map_err(|it| failure(it, &args.path))? {
        if json { writeln!(out, "{}", terminal::json(&trace)?)? } else { print(&trace, out)? }
    }
    Ok(())
}

fn numbers<T: Display>(all: &[T]) -> String {
    Vec::from_iter(all.iter().map(|it| format!("{it:>3}"))).join(" ")
}

fn print(trace: &Trace, out: &mut dyn Write) -> Result<()> {
    writeln!(out, "{:<14} {}", "background", numbers(&trace.background))?;
    for fragment in &trace.fragments {
        let Fragment { material, distance, order, path, face, .. } = fragment;
        let outcome = match fragment.outcome {
            Outcome::Drawn => "drawn",
            Outcome::Rejected => "fails the alpha test",
            Outcome::Hidden => "fails the depth test",
        };
        let file = path.as_ref().map_or(String::new(), |it| format!(" of {it}"));
        let heading = format!(
            "{material}: {outcome}, in turn {order}, at {distance:.1}; the face at {:#x}{file}",
            face.start
        );
        writeln!(out, "\n{}", printable(&heading))?;
        let mut line = |label: &str, values: String, words: &str, bytes: Option<ByteRange>| {
            let place = bytes.map_or(String::new(), |it| format!("  @{:#x}", it.start));
            writeln!(out, "  {label:<12} {values:<16} {}{place}", printable(words))
        };
        for (at, [s, t]) in fragment.coordinates.iter().enumerate() {
            line(&format!("coordinate {at}"), format!("{s:.4} {t:.4}"), "", None)?;
        }
        for texel in &fragment.texels {
            let words = format!(
                "{} at {:.1}, {:.1}, level {:.1}",
                texel.texture, texel.at[0], texel.at[1], texel.level
            );
            line("texel", numbers(&texel.color), &words, texel.bytes)?;
        }
        for (at, channel) in fragment.channels.iter().enumerate() {
            line(&format!("channel {at}"), numbers(&channel.color), &channel.text, channel.bytes)?;
        }
        for (at, stage) in fragment.stages.iter().enumerate() {
            line(
                &format!("stage {at}"),
                numbers(&stage.result),
                &stage.equations.join("; "),
                stage.bytes,
            )?;
            let inputs = ["a", "b", "c", "d"]
                .iter()
                .zip(stage.inputs)
                .map(|(name, it)| format!("{name} {it:?}"));
            line("", String::new(), &Vec::from_iter(inputs).join("  "), None)?;
        }
        for (label, step) in [
            ("alpha test", &fragment.alpha_test),
            ("fog", &fragment.fog),
            ("blend", &fragment.blend),
        ] {
            step.iter().try_for_each(|it| line(label, numbers(&it.color), &it.text, it.bytes))?;
        }
    }
    terminal::warn_all(&trace.notes);
    Ok(writeln!(out, "\n{:<14} {}", "color", numbers(&trace.color))?)
}
