//! A basic material's fragment, as `basic.wgsl` makes it.

use glam::{IVec2, Vec2, Vec3, Vec4};
use hexcavate_gx::evaluate::wrapped;
use hexcavate_gx::{bytes, unit};
use hexcavate_scene::{Frame, Sampler};

use super::{Fragment, Sample, Setting, Shaded, Texel, Tracer};
use crate::texture::Level;

const LAMP: Vec3 = Vec3::new(-0.36, 0.6, 0.7144);
const TAPS: f32 = 4.0;

fn bilinear(level: &Level, sampler: Sampler, uv: Vec2) -> Vec4 {
    let sides = [level.width as i32, level.height as i32];
    let at = uv * IVec2::from(sides).as_vec2() - 0.5;
    let texel = |step: IVec2| {
        let [x, y] = wrapped(at.floor().as_ivec2().saturating_add(step), sides, sampler.wrap);
        unit(level.texels[(y * sides[0] + x) as usize])
    };
    let share = at - at.floor();
    let row = |start: IVec2| texel(start).lerp(texel(start + IVec2::X), share.x);
    row(IVec2::ZERO).lerp(row(IVec2::Y), share.y)
}

/// With alpha multiplied in. Also gives the level.
fn filtered(frame: &Frame, sampler: Sampler, [uv, corner, right, below]: [Vec2; 4]) -> (Vec4, f32) {
    let size = Vec2::new(frame.width as f32, frame.height as f32);
    let [dx, dy] = [right, below].map(|it| (it - corner) * size);
    let major = if dx.length() > dy.length() { dx } else { dy };
    let width = dx.length().min(dy.length()).max(major.length() / TAPS).max(1.0);
    let spread = major * (1.0 - width / major.length().max(width));
    let level = width.log2().min(size.max_element().log2().floor());
    let larger = (0..level as u32).fold(Level::premultiplied(frame), |it, _| it.halved());
    let smaller = larger.halved();
    let tap = |tap: u8| {
        let texel = uv * size + spread * (f32::from(tap) / (TAPS - 1.0) - 0.5);
        let (seam, blend) =
            (texel.round(), (dx.abs() + dy.abs()).clamp(Vec2::splat(1e-4), Vec2::ONE));
        let at = if sampler.crisp {
            seam + ((texel - seam) / blend).clamp(Vec2::splat(-0.5), Vec2::splat(0.5))
        } else {
            texel
        };
        bilinear(&larger, sampler, at / size)
            .lerp(bilinear(&smaller, sampler, at / size), level.fract())
    };
    ((0..TAPS as u8).map(tap).sum::<Vec4>() / TAPS, level)
}

pub(super) fn shade(
    tracer: &Tracer<'_>,
    sample: &Sample<'_>,
    [red, green, blue]: [u8; 3],
    texture: Option<u32>,
) -> Shaded {
    let (model, corners, mut fragment) =
        (sample.model, sample.corners.each_ref(), Fragment::at(tracer, sample));
    let (mut colour, mut passes) = (unit([red, green, blue, 255]), true);
    if let Some(index) = texture.map(|it| it as usize) {
        let warp = corners[0].mesh.warps.get(corners[0].vertex).copied().unwrap_or_default();
        let uvs = corners.map(|it| it.mesh.uvs[0].get(it.vertex).copied().unwrap_or_default());
        let (uvs, texture) =
            ([0, 1, 2, 3].map(|pixel| warp.undo(sample.mixed(pixel, uvs))), &model.textures[index]);
        let frame = &model.frames_of(texture)[model.frame_at(index, tracer.viewer.tick()).0];
        let (texel, level) = filtered(frame, texture.sampler, uvs);
        let straight = (texel / texel.w.max(1e-6)).with_w(texel.w);
        (colour, passes) = (colour * straight, texel.w >= 0.5);
        fragment.coordinates.push(uvs[0].into());
        fragment.texels.push(Texel {
            texture: texture.name.clone(),
            stage: None,
            at: (uvs[0] * Vec2::new(frame.width as f32, frame.height as f32)).into(),
            level,
            color: bytes(straight),
            path: Some(texture.origin.clone()).filter(|it| !it.is_empty()),
            bytes: Some(texture.span).filter(|it| it.len > 0),
        });
        fragment.alpha_test =
            Some(Setting { text: "alpha ≥ 128".into(), color: bytes(colour), bytes: None });
    }
    let normals = corners.map(|it| {
        (it.camera[0] * it.world_from_local).transform_vector3(it.vector(&it.mesh.normals))
    });
    let brightness =
        (1.0 + 0.5 * (sample.mixed(0, normals).normalize_or_zero().dot(LAMP) - LAMP.z)).max(0.42);
    let pixel = bytes((colour * brightness).with_w(1.0));
    fragment.channels.push(Setting {
        text: format!("{brightness:.2} times, by the viewer's lamp"),
        color: pixel,
        bytes: None,
    });
    Shaded { fragment, pixel, passes, hides: false, blend: None, depth: Default::default() }
}
