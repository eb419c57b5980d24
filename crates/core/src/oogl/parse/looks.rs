//! Appearances, materials and lights.

use super::block::{self, Attribute, colour, number};
use super::text::{Text, XYZW};
use super::{Context, instances, textures};
use crate::Result;
use crate::oogl::{
    Appearance, Expected, Flag, Light, Lighting, Location, Material, Setting, Shading,
};

const FLAGS: [(&str, Flag); 14] = [
    ("face", Flag::Face),
    ("edge", Flag::Edge),
    ("vect", Flag::Vect),
    ("normal", Flag::Normal),
    ("evert", Flag::Evert),
    ("backcull", Flag::BackCull),
    ("concave", Flag::Concave),
    ("shadelines", Flag::ShadeLines),
    ("keepcolor", Flag::KeepColor),
    ("texturing", Flag::Texturing),
    ("mipmap", Flag::Mipmap),
    ("mipinterp", Flag::MipInterp),
    ("linear", Flag::Linear),
    ("transparent", Flag::Transparent),
];

/// In the order of the numbers that may stand for them.
const SHADINGS: [(&str, Shading); 5] = [
    ("constant", Shading::Constant),
    ("flat", Shading::Flat),
    ("smooth", Shading::Smooth),
    ("csmooth", Shading::CSmooth),
    ("vcflat", Shading::VcFlat),
];

pub(super) fn appearance(t: &mut Text<'_>, cx: &mut Context, into: &mut Appearance) -> Result<()> {
    let block = block::read(t, cx, ("appearance", Expected::Appearance), &mut |t, cx, clause| {
        match clause.name.as_str() {
            "shading" if clause.is_unset => {
                t.choice("shading", &SHADINGS);
                into.shading = None;
            }
            "shading" => clause.set(t, &mut into.shading, shading)?,
            "linewidth" => clause.set(t, &mut into.line_width, number)?,
            "normscale" => clause.set(t, &mut into.normal_scale, number)?,
            "patchdice" => {
                clause.set(t, &mut into.patch_dice, |t| Ok([t.count("u")?, t.count("v")?]))?
            }
            "material" => material(t, cx, into.material.get_or_insert_default())?,
            "backmaterial" => material(t, cx, into.back_material.get_or_insert_default())?,
            "lighting" | "light" => lighting(t, cx, into.lighting.get_or_insert_default())?,
            "texture" => clause.set(t, &mut into.texture, |t| textures::texture(t, cx))?,
            _ => return flag(t, clause, into),
        }
        Ok(true)
    })?;
    (into.span, into.name) = (block.span, block.name.or(into.name.take()));
    into.link = block.link.or(into.link.take());
    Ok(())
}

fn shading(t: &mut Text<'_>) -> Result<Shading> {
    if t.is_at_number() {
        return Ok(SHADINGS[t.within("shading", 0..=4)? as usize].1);
    }
    t.choice("shading", &SHADINGS)
        .ok_or_else(|| t.expected("flat, smooth, constant, csmooth or vcflat"))
}

fn flag(t: &mut Text<'_>, clause: &Attribute, into: &mut Appearance) -> Result<bool> {
    let Some(&(_, flag)) = FLAGS.iter().find(|(name, _)| *name == clause.name) else {
        return Ok(false);
    };
    into.flags.retain(|(known, _)| *known != flag);
    if !clause.is_unset {
        into.flags.push((flag, Setting { value: clause.is_on, overrides: clause.overrides }));
    }
    if flag == Flag::Transparent {
        match t.peek() {
            Some(b'0'..=b'9') => drop(t.integer("method")?),
            _ => drop(t.choice("method", &[("blending", ()), ("screendoor", ()), ("naive", ())])),
        }
    }
    Ok(true)
}

pub(super) fn material(t: &mut Text<'_>, cx: &mut Context, into: &mut Material) -> Result<()> {
    let block = block::read(t, cx, ("material", Expected::Material), &mut |t, _, clause| {
        match clause.name.as_str() {
            "ka" => clause.set(t, &mut into.ka, number),
            "kd" => clause.set(t, &mut into.kd, number),
            "ks" => clause.set(t, &mut into.ks, number),
            "shininess" => clause.set(t, &mut into.shininess, number),
            "alpha" => clause.set(t, &mut into.alpha, number),
            "ambient" => clause.set(t, &mut into.ambient, colour),
            "diffuse" => clause.set(t, &mut into.diffuse, colour),
            "backdiffuse" => clause.set(t, &mut into.back_diffuse, colour),
            "specular" => clause.set(t, &mut into.specular, colour),
            "emission" => clause.set(t, &mut into.emission, colour),
            "edgecolor" => clause.set(t, &mut into.edge_colour, colour),
            "normalcolor" => clause.set(t, &mut into.normal_colour, colour),
            _ => return Ok(false),
        }
        .map(|()| true)
    })?;
    (into.span, into.name) = (block.span, block.name.or(into.name.take()));
    into.link = block.link.or(into.link.take());
    Ok(())
}

pub(super) fn lighting(t: &mut Text<'_>, cx: &mut Context, into: &mut Lighting) -> Result<()> {
    let block = block::read(t, cx, ("lighting", Expected::Lighting), &mut |t, cx, clause| {
        match clause.name.as_str() {
            "ambient" => clause.set(t, &mut into.ambient, colour)?,
            "localviewer" => clause.set(t, &mut into.local_viewer, |t| Ok(number(t)? != 0.0))?,
            "attenconst" => clause.set(t, &mut into.attenuation[0], number)?,
            "attenmult" => clause.set(t, &mut into.attenuation[1], number)?,
            "attenmult2" => clause.set(t, &mut into.attenuation[2], number)?,
            "replacelights" => into.replaces_lights = clause.is_on && !clause.is_unset,
            "light" => into.lights.push(light(t, cx)?),
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    (into.name, into.link) = (block.name.or(into.name.take()), block.link.or(into.link.take()));
    Ok(())
}

fn light(t: &mut Text<'_>, cx: &mut Context) -> Result<Light> {
    let (position, location) = ([0.0, 0.0, 1.0, 0.0], Location::Global);
    let mut light = Light { colour: [1.0; 3], ambient: [0.0; 3], position, location };
    block::read(t, cx, ("light", Expected::Other), &mut |t, _, clause| {
        match clause.name.as_str() {
            "color" => light.colour = colour(t)?,
            "ambient" => light.ambient = colour(t)?,
            "position" => {
                let [x, y, z] = t.floats("position", &XYZW)?;
                light.position = [x, y, z, if t.is_at_number() { t.float("w")? } else { 0.0 }];
            }
            "location" => light.location = instances::location(t)?,
            _ => return Ok(false),
        }
        Ok(true)
    })?;
    Ok(light)
}
