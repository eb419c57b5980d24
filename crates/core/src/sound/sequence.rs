//! BMS sequences, which are followed as a player would, and BAS, the sounds of an animation.

use crate::read::{Input, Pointer, Reader};
use crate::{Result, Span};

/// From 0xB1, as Twilight Princess has them: a name, and a letter for each operand. Those are `b`
/// byte, `w` word, `a` address, `t` the address of data, `r` register and `v` variable length.
const COMMANDS: &str = "\
    note_on:bbb note_off:b note:bbbw last_note:b - - - set:bb set:bw fade:bbw fade:bww - - - - - \
    open_track:ba close_track:b call:a call_if:ba return: return_if:b jump:a jump_if:ba \
    jump_by_table:rt call_by_table:rt loop_start:w loop_end: - - - read_port:bb write_port:br \
    check_import:b check_export:b write_parent_port:br write_child_port:br read_parent_port:bb \
    read_child_port:bb load:bw compute:bbr compute:bbw compute:bb load_from_table:bbtr - - - \
    tempo:w bank_and_program:w bank:b program:b - - - envelope_scale:bw envelope:bt adsr:wwwww \
    connect_bus:bw cut_off:b iir:wwww fir:t - - wait:v wait:b - interrupt_table:t \
    enable_interrupt:w disable_interrupt:w return_from_interrupt: clear_interrupt: timer:bw sync:w \
    - - - print: nothing: end:";
const OLDER: [&str; 2] = ["sunshine", "wind-waker"];

/// Gives where it may lead, and whether the next command may follow it.
fn read_command(r: &mut Reader<'_>) -> Result<(Option<Pointer>, bool)> {
    let (at, mut opcode, mut from_registers) = (r.offset(), r.u8("opcode")?, 0);
    if (0x90..0x98).contains(&opcode) {
        (from_registers, opcode) = (r.u8("from_registers")?, r.u8("opcode")?);
    }
    let row = usize::from(opcode).checked_sub(0xb1).and_then(|at| COMMANDS.split(' ').nth(at));
    let (name, operands) = match (opcode, row.and_then(|it| it.split_once(':'))) {
        (..0x80, _) => {
            ("note_on", if r.rest().first().is_some_and(|it| it & 7 == 0) { "bbv" } else { "bb" })
        }
        (0x80..0x90, _) => ("note_off", ""),
        (_, Some(row)) => row,
        _ => {
            bail!(unsupported, at, "{opcode:#x} is no command of Twilight Princess or Double Dash")
        }
    };
    r.means(|| name.replace('_', " "));
    let mut target = None;
    for (place, kind) in operands.bytes().enumerate() {
        let (at, rest) = (r.offset(), r.rest());
        match kind {
            _ if kind == b'r' || from_registers << place & 0x80 != 0 => _ = r.u8("register")?,
            b'b' => _ = r.u8("operand")?,
            b'w' => _ = r.u16("operand")?,
            b'v' => {
                let len = rest.iter().take(3).take_while(|&&it| it >= 0x80).count() + 1;
                let ticks =
                    |all: &[u8]| all.iter().fold(0, |sum, it| sum << 7 | u32::from(it & 0x7f));
                r.rendered("ticks", len, |all| ticks(all).to_string())?;
            }
            _ => {
                let number = |all: &[u8]| all.iter().fold(0, |sum, &it| sum << 8 | u64::from(it));
                let address =
                    number(r.rendered("address", 3, |all| format!("{:#x}", number(all)))?);
                r.leads_to(Some(address));
                target = (kind == b'a').then_some(Pointer { name: "address", at, target: address });
            }
        }
    }
    if name == "print" {
        let values = r.cstr("text")?.matches('%').count();
        r.bytes("registers", values)?;
    }
    let ends = ["end", "jump", "jump_by_table", "return", "return_from_interrupt"].contains(&name);
    Ok((target, !ends))
}

pub(crate) fn read(input: Input<'_>) -> Result<()> {
    if input.game.is_some_and(|game| OLDER.contains(&game)) {
        bail!(unsupported, 0, "this game has the older set of commands");
    }
    input.big_endian_shift_jis().whole(|r| {
        let (mut is_code, mut runs) = (vec![false; r.rest().len()], Vec::new());
        let (mut waiting, mut outcome) = (vec![r.quiet()], Ok(()));
        while let Some(mut own) = waiting.pop() {
            let (start, mut end, mut goes_on) = (own.offset(), own.offset(), true);
            while goes_on && is_code.get(end as usize) != Some(&true) {
                let next = read_command(&mut own).and_then(|(target, more)| {
                    waiting.extend(target.map(|it| own.follow(it)).transpose()?);
                    Ok(more)
                });
                goes_on = next.as_ref().is_ok_and(|&more| more);
                if next.is_ok() {
                    is_code[end as usize..own.offset() as usize].fill(true);
                    end = own.offset();
                }
                outcome = outcome.and(next.map(drop));
            }
            runs.extend((end > start).then(|| Span::between(start, end)));
        }
        runs.sort_unstable();
        for run in runs {
            r.within(run).run("commands", read_command, drop)?;
        }
        r.claim_padding(r.extent());
        outcome
    })
}

pub(crate) fn read_animation_sounds(r: &mut Reader<'_>) -> Result<()> {
    const SOUND: &str = "hex sound_id, f32 start_frame end_frame pitch, hex flags, u8 volume, \
        i8 pitch_by_speed, u8 loop_count pan, i8 volume_by_speed, unused 7";
    let r = &mut r.big_endian_shift_jis();
    let count = r.record("header", |r| r.fields("u16 count, unused 6"))?.whole("count");
    r.rows("sounds", count.into(), 0x20, SOUND)?;
    r.claim_padding(r.extent());
    Ok(())
}
