//! The units' scripts.

use crate::ta::Axis::{X, Y, Z};
use crate::ta::Cob;

const MOVING: i32 = 2;
const AIMING: i32 = 4;
const WORKING: i32 = 8;
const WHITE_SMOKE: i32 = 257;
const BLACK_SMOKE: i32 = 258;
const THRUST: i32 = 1;
const FALL: i32 = 4;
const SPRITE: i32 = 32 | 256;

pub(super) fn scripts() -> [(&'static str, Cob); 4] {
    [("dowser", dowser()), ("kiln", kiln()), ("mattock", mattock()), ("trowel", trowel())]
}

/// Turns `base` to the heading and `guns` to the pitch, and back after a while.
fn aiming(cob: &mut Cob, base: &str, guns: &[&str]) {
    cob.routine("AimPrimary", 2, |it| {
        it.take_over(AIMING).turn_by(base, Y, 0, 1, 110.);
        for gun in guns {
            it.turn_by(gun, X, 1, -1, 50.);
        }
        it.wait_for_turn(base, Y).sleep(6000).turn(base, Y, 0., 60.);
        for gun in guns {
            it.turn(gun, X, 0., 30.);
        }
    });
}

fn recoil(cob: &mut Cob, side: &str) {
    let barrel = format!("{side}_barrel");
    cob.emit(&format!("{side}_muzzle"), WHITE_SMOKE).slide_now(&barrel, Z, -3.);
    cob.slide(&barrel, Z, 0., 6.).sleep(200);
}

fn dying(cob: &mut Cob, core: &str, lost: &[&str]) {
    cob.routine("Killed", 2, |it| {
        it.take_over(MOVING | AIMING | WORKING).explode(core, SPRITE);
        for piece in lost {
            it.explode(piece, FALL);
        }
    });
}

fn mattock() -> Cob {
    // The angles of thigh, shin and shank through one stride. The foot stays level.
    const STRIDE: [[f32; 3]; 4] =
        [[-24., 4., 2.], [-2., 2., 0.], [20., -6., -4.], [-14., 30., -26.]];
    const SECONDS: f32 = 7. / 30.;
    let leg = |cob: &mut Cob, side: &str, from: [f32; 3], to: [f32; 3]| {
        let with_foot = |[a, b, c]: [f32; 3]| [a, b, c, -(a + b + c)];
        let joints = ["thigh", "shin", "shank", "foot"].into_iter().zip(with_foot(from));
        for ((joint, from), to) in joints.zip(with_foot(to)) {
            cob.turn(&format!("{side}_{joint}"), X, to, (to - from).abs().max(12.) / SECONDS);
        }
    };
    let mut cob = Cob::new(4, 0);
    cob.routine("Create", 0, |it| {
        it.hide("left_muzzle").hide("right_muzzle");
    });
    cob.routine("walk", 0, |it| {
        for step in 0..4 {
            leg(it, "left", STRIDE[(step + 3) % 4], STRIDE[step]);
            leg(it, "right", STRIDE[(step + 1) % 4], STRIDE[(step + 2) % 4]);
            it.slide("pelvis", Y, if step % 2 == 0 { -1.4 } else { 0. }, 1.4 / SECONDS);
            it.turn("torso", Z, [0., 2.5, 0., -2.5][step], 11.).sleep(240);
        }
    });
    cob.routine("StartMoving", 0, |it| {
        it.take_over(MOVING).for_ever(|it| {
            it.call("walk");
        });
    });
    cob.routine("StopMoving", 0, |it| {
        it.take_over(MOVING).slide("pelvis", Y, 0., 6.).turn("torso", Z, 0., 11.);
        leg(it, "left", [20.; 3], [0.; 3]);
        leg(it, "right", [20.; 3], [0.; 3]);
    });
    aiming(&mut cob, "torso", &["left_arm", "right_arm", "launcher"]);
    cob.routine("FirePrimary", 0, |it| {
        it.spin("right_barrel", Z, 900., 0.).emit("right_muzzle", WHITE_SMOKE);
        recoil(it, "left");
        it.sleep(600).stop_spin("right_barrel", Z, 40.);
    });
    dying(&mut cob, "torso", &["launcher", "reactor", "left_barrel", "left_forearm"]);
    cob
}

fn trowel() -> Cob {
    let mut cob = Cob::new(4, 0);
    cob.routine("Create", 0, |it| {
        it.hide("left_muzzle").hide("right_muzzle");
    });
    cob.routine("StartBuilding", 2, |it| {
        it.take_over(WORKING).for_ever(|it| {
            it.slide("blade", Y, 3., 5.).sleep(700).slide("blade", Y, -0.5, 9.).sleep(500);
        });
    });
    cob.routine("StopBuilding", 0, |it| {
        it.take_over(WORKING).slide("blade", Y, 0., 5.);
    });
    aiming(&mut cob, "turret", &["mantlet"]);
    cob.routine("FirePrimary", 0, |it| {
        ["left", "right"].into_iter().for_each(|side| recoil(it, side))
    });
    dying(&mut cob, "hull", &["turret", "mantlet", "left_barrel", "right_barrel"]);
    cob
}

fn dowser() -> Cob {
    let tilt = |cob: &mut Cob, to| {
        cob.turn("left_engine", X, to, 70.).turn("right_engine", X, to, 70.);
    };
    let mut cob = Cob::new(4, 0);
    cob.routine("Create", 0, |it| {
        it.hide("ground");
    });
    cob.routine("Activate", 0, |it| {
        tilt(it.take_over(MOVING), -70.);
        it.wait_for_turn("left_engine", X).slide("fuselage", Y, 7., 6.).for_ever(|it| {
            it.emit("left_engine", THRUST).emit("right_engine", THRUST).sleep(900);
        });
    });
    cob.routine("Deactivate", 0, |it| {
        tilt(it.take_over(MOVING).slide("fuselage", Y, 0., 6.).sleep(1200), 0.)
    });
    aiming(&mut cob, "chin_gun", &["chin_gun"]);
    dying(&mut cob, "fuselage", &["left_wing", "left_engine"]);
    cob
}

fn kiln() -> Cob {
    let mut cob = Cob::new(4, 0);
    cob.routine("Create", 0, |it| {
        it.hide("steam");
    });
    cob.routine("Activate", 0, |it| {
        it.take_over(WORKING).spin("rotor", Y, 120., 3.).for_ever(|it| {
            it.emit("steam", WHITE_SMOKE).sleep(1500);
        });
    });
    cob.routine("Deactivate", 0, |it| {
        it.take_over(WORKING).stop_spin("rotor", Y, 2.).emit("steam", BLACK_SMOKE);
    });
    dying(&mut cob, "reactor", &["rotor", "tower"]);
    cob
}
