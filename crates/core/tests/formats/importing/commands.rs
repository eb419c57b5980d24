use hexcavate_core::gx::write::{Settings, TextureFormat};

use super::*;

/// A register or an address, and what is written there.
type Command = (usize, Vec<usize>);

/// A material's commands, and its records in the three other tables.
fn commands(file: &[u8], material: usize) -> (Vec<Command>, Vec<u8>) {
    let record = table(file, "MDL3", 0x0c) + 8 * material;
    let (mut at, mut found) = (record + word(file, record), Vec::new());
    let end = at + word(file, record + 4);
    assert_eq!([at % 32, end % 32], [0, 0]);
    while at < end && file[at] != 0 {
        let head = word(file, at + 1);
        let count = if file[at] == 0x61 { 0 } else { 1 + (head >> 16) };
        found.push(match count {
            0 => (head >> 24, vec![head & 0xff_ffff]),
            _ => (XF + (head & 0xffff), (0..count).map(|n| word(file, at + 5 + 4 * n)).collect()),
        });
        at += 5 + 4 * count;
    }
    let records = [(0x10, 16), (0x14, 8), (0x18, 1)]
        .map(|(field, stride)| &file[table(file, "MDL3", field) + stride * material..][..stride]);
    (found, records.concat())
}

const XF: usize = 0x10000;

/// The commands of `after` that differ, in a list that has kept its length.
fn changes(before: &[u8], after: &[u8], material: usize) -> Vec<Command> {
    let [old, new] = [before, after].map(|file| commands(file, material).0);
    assert_eq!(old.len(), new.len());
    old.into_iter().zip(new).filter(|(old, new)| old != new).map(|pair| pair.1).collect()
}

fn edited(file: &[u8], at: usize, new: &[u8]) -> hexcavate_core::Rewrite {
    let mut bytes = file.to_vec();
    bytes[at..at + new.len()].copy_from_slice(new);
    write::mend(file, bytes)
}

/// The element that the first material's index at `at` leads to, in the table at `field`.
fn element(file: &[u8], at: usize, field: usize, stride: usize) -> usize {
    let entry = MaterialSet::parse(file).unwrap().materials[0].span.start as usize;
    table(file, "MAT3", field) + stride * (word(file, entry + at) >> 16)
}

fn nintendos(step: usize) -> Files {
    real_files(&["wind-waker", "galaxy"], &[Format::Bdl], step)
}

#[test]
fn an_edit_changes_its_own_commands_and_no_others() {
    let files = [vec![("own".into(), small_bdl())], nintendos(30)];
    for (path, file) in files.concat() {
        let colour = edited(&file, element(&file, 8, 0x20, 4), &[1, 2, 3, 4]);
        let [(address, words)] = &changes(&file, &colour.bytes, 0)[..] else { panic!("{path}") };
        assert_eq!((*address, words[0], colour.warnings), (XF + 0x100c, 0x0102_0304, vec![]));

        // Greater than 0x12, or equal to 0x34.
        let test = edited(&file, element(&file, 0x146, 0x6c, 8), &[4, 0x12, 1, 2, 0x34]);
        assert_eq!(changes(&file, &test.bytes, 0), [(0xf3, vec![0x54_3412])], "{path}");
        // Adding the source to the frame.
        let blend = edited(&file, element(&file, 0x148, 0x70, 4), &[1, 1, 1, 5]);
        let [(0x41, words)] = &changes(&file, &blend.bytes, 0)[..] else { panic!("{path}") };
        assert_eq!(words[0] & !4, 0x5121);
    }
}

#[test]
fn a_resized_texture_is_scaled_anew_and_a_palette_gets_its_room() {
    let file = small_bdl();
    let wide = painted([32, 4], |x, _| [x as u8; 4]);
    let resized = write::replace_texture(&file, 1, &wide, Settings::default()).unwrap().bytes;
    assert_eq!(changes(&file, &resized, 0), []);
    let wanted = [(0x88, vec![0x60_0c1f]), (0x30, vec![31]), (0x31, vec![3])];
    assert_eq!(changes(&file, &resized, 2), wanted);

    let settings = Settings::default().in_format(TextureFormat::C8);
    let paletted = write::replace_texture(&file, 1, &wide, settings).unwrap().bytes;
    let (list, records) = commands(&paletted, 2);
    let registers = [0x94, 0x88, 0x80, 0x84, 0xfe, 0x0f, 0x64, 0x65, 0xfe, 0x0f, 0x98, 0x28];
    assert!(list.iter().map(|it| it.0).take(12).eq(registers));
    let fog = |records: &[u8]| word(records, 8) & 0xffff;
    assert_eq!(fog(&records), fog(&commands(&file, 2).1) + 35);
}

#[test]
fn any_edit_gives_the_commands_of_the_edited_material() {
    let (rng, file, mut carried) = (&mut Rng::with_seed(6), small_bdl(), 0);
    let (start, end) = (table(&file, "MAT3", 0x0c), block(&file, "MDL3"));
    let headers = table(&file, "TEX1", 0x0c);
    for at in (start..end).step_by(2).chain(headers..headers + 0x40) {
        let mended = edited(&file, (at + usize::from(rng.bool())).min(file.len()), &[rng.u8(..4)]);
        if mended.warnings.is_empty() {
            assert!(
                write::regenerate_commands(&mended.bytes).unwrap().bytes == mended.bytes,
                "{at}"
            );
            carried += usize::from(mended.bytes[end..headers] != file[end..headers]);
        }
    }
    assert!(carried > 80, "{carried}");
}

#[test]
fn what_cannot_be_carried_over_is_left_with_a_warning() {
    let file = small_bdl();
    let start = block(&file, "MDL3");
    let missing = edited(&file, element(&file, 0x84, 0x48, 2), &[0, 9]);
    assert!(missing.warnings[0].contains("TEX1 lacks") && missing.bytes[start..] == file[start..]);

    let mut damaged = file.clone();
    damaged[start + 0x0c] = 0x7f;
    let colour = edited(&damaged, element(&file, 8, 0x20, 4), &[1]);
    assert!(
        colour.warnings[0].contains("could not be") && colour.bytes[start..] == damaged[start..]
    );

    // A community converter's lists lack commands, so there is nothing to patch.
    let blank = vec![(String::new(), small_model().to_blank_bdl())];
    for (_, file) in [blank, corpus_files("j3d/donut", &[Format::Bdl])].concat() {
        let afresh = edited(&file, element(&file, 8, 0x20, 4), &[1, 2, 3, 4]);
        assert!(afresh.warnings[0].contains("made afresh"));
        let list = commands(&afresh.bytes, 0).0;
        assert!(list.iter().any(|it| it.0 == XF + 0x100c && it.1[0] == 0x0102_0304));
    }
}

/// Leaves out what has no effect, and what the game makes again for each frame.
fn in_effect(mut list: Vec<Command>, material: &hexcavate_core::gx::Material) -> Vec<Command> {
    let stages = material.program.stages.len();
    let unused = list.iter().position(|it| stages % 2 == 1 && it.0 == 0x28 + stages / 2);
    if let Some(at) = unused {
        list[at].1[0] &= 0xfff;
        list.drain(at + 4..at + 7);
    }
    for (address, words) in &mut list {
        match *address {
            // With no matrix, an indirect bias does nothing.
            0x10..0x20 if words[0] == 0x70 => words[0] = 0,
            // The Wind Waker masks off most of a logic op, which it never uses.
            0xfe if words[0] == 0x1fe7 => words[0] = 0xffe7,
            0x1_0078..0x1_00d8
                if material.tex_matrices[(*address - XF - 0x78) / 12].unwrap().mode > 0 =>
            {
                words.fill(0);
            }
            _ => {}
        }
    }
    list
}

/// The converter takes its sines from a coarse table.
fn is_near(a: &Command, b: &Command) -> bool {
    let near = |(&a, &b): (&usize, &usize)| {
        let [a, b] = [a, b].map(|bits| f32::from_bits(bits as u32));
        (a - b).abs() <= 1e-2 * a.abs().max(1.0)
    };
    let is_matrix = (XF + 0x78..XF + 0xd8).contains(&a.0);
    a == b || is_matrix && (a.0, a.1.len()) == (b.0, b.1.len()) && a.1.iter().zip(&b.1).all(near)
}

#[test]
fn nintendos_commands_are_made_again_from_their_materials() {
    let (files, mut all, mut same, mut unlike) = (nintendos(8), 0, 0, Vec::new());
    for (path, file) in &files {
        let made = write::regenerate_commands(file).unwrap().bytes;
        for (index, material) in MaterialSet::parse(file).unwrap().materials.iter().enumerate() {
            let [old, new] = [file, &made].map(|file| commands(file, index));
            let is_laid_alike = old.1 == new.1;
            let [old, new] = [old, new].map(|it| in_effect(it.0, &material.state));
            let differing = old.iter().zip(&new).find(|(a, b)| !is_near(a, b));
            if differing.is_some() || !is_laid_alike {
                unlike.push(format!("{path} {index} {is_laid_alike}: {differing:x?}"));
            }
            (all, same) = (all + 1, same + usize::from(old == new));
        }
    }
    println!("{} files, {all} materials: {same} equal, {} unlike", files.len(), unlike.len());
    assert!(unlike.is_empty(), "{}", unlike.join("\n"));
}
