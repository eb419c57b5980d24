// Lighting is per vertex, in view space.
fn signed_diffuse(light: i32, position: vec3f, normal: vec3f) -> f32 {
    return dot(normal, unit(lighting.lights[light].position - position));
}

fn diffuse(light: i32, position: vec3f, normal: vec3f) -> f32 {
    return max(signed_diffuse(light, position, normal), 0.0);
}

fn attenuate(light: i32, cosine: f32, reach: f32) -> f32 {
    let above = max(dot(lighting.lights[light].angle, vec3f(1.0, cosine, cosine * cosine)), 0.0);
    let below = dot(lighting.lights[light].falloff, vec3f(1.0, reach, reach * reach));
    return select(above / below, sign(above), below == 0.0);
}

fn spot(light: i32, position: vec3f, normal: vec3f) -> f32 {
    let path = lighting.lights[light].position - position;
    let cosine = max(dot(unit(path), lighting.lights[light].direction), 0.0);
    return attenuate(light, cosine, length(path));
}

fn specular(light: i32, position: vec3f, normal: vec3f) -> f32 {
    let faces_light = signed_diffuse(light, position, normal) >= 0.0;
    let cosine = select(0.0, max(dot(normal, lighting.lights[light].direction), 0.0), faces_light);
    return attenuate(light, cosine, cosine);
}

fn illuminate(colour: vec4f, light: vec4f, exposure: f32) -> vec4f {
    var held = clamp(light, vec4f(lighting.least), vec4f(255.0));
    if exposure < 1.0 {
        // Such materials have their shade painted in, so the lamp adds only a little.
        held = vec4f(round(exposure * min(140.0 + 0.6 * held.rgb, vec3f(255.0))), held.a);
    }
    let level = vec4i(held);
    return vec4f((vec4i(colour) * (level + (level >> vec4u(7u)))) >> vec4u(8u));
}
