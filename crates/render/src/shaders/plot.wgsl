// The faces of a plot: two-sided, and lit by lamps that move with the camera.

struct Finish {
    specular: vec3f,
    shininess: f32,
    emission: vec3f,
    diffuse: f32,
    blend_color: vec3f,
    // 0 without a texture, then modulate, decal, blend and replace.
    apply: u32,
    is_smooth: u32,
    is_lit: u32,
    culls_backs: u32,
    heeds_alpha: u32,
}

@group(1) @binding(0) var<uniform> finish: Finish;
@group(1) @binding(1) var picture: texture_2d<f32>;
@group(1) @binding(2) var picture_sampler: sampler;

struct Surface {
    @builtin(position) clip: vec4f,
    // In view space.
    @location(0) position: vec3f,
    // Taken inside the triangle, or a thin one would get values from far outside their range.
    @location(1) @interpolate(perspective, centroid) normal: vec3f,
    @location(2) @interpolate(perspective, centroid) front: vec4f,
    @location(3) @interpolate(perspective, centroid) back: vec4f,
    @location(4) uv: vec2f,
}

@vertex
fn surface_vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) front: vec4f,
    @location(3) back: vec4f,
    @location(4) uv: vec2f,
) -> Surface {
    let seen = view.view_from_world * vec4f(position, 1.0);
    return Surface(view.clip_from_view * seen, seen.xyz, turn_to_view(normal), front, back, uv);
}

const KEY = vec3f(-0.45, 0.6, 0.6614);
const FILL = vec3f(0.8, -0.2, 0.5657);

// A warm key light that wraps a little way round, a cool fill, and a lamp at the eye.
fn light_on(normal: vec3f) -> vec3f {
    let key = saturate((dot(normal, KEY) + 0.25) / 1.25);
    return vec3f(0.15, 0.16, 0.19) + 0.2 * saturate(normal.z)
        + key * vec3f(0.72, 0.69, 0.64)
        + saturate(dot(normal, FILL)) * vec3f(0.12, 0.14, 0.18);
}

// With alpha premultiplied. A face turned to the camera keeps its exact colour.
@fragment
fn surface_fragment(in: Surface, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let facet = unit(cross(unit(dpdy(in.position)), unit(dpdx(in.position))));
    // It is premultiplied too.
    let texel = textureSample(picture, picture_sampler, in.uv);
    if !is_front && finish.culls_backs != 0u {
        discard;
    }
    var normal = facet;
    if finish.is_smooth != 0u && length(in.normal) > 1e-3 {
        normal = unit(select(in.normal, -in.normal, dot(in.normal, facet) < 0.0));
    }
    var light = light_on(normal) / light_on(vec3f(0.0, 0.0, 1.0));
    if view.plain.a != 0.0 {
        return vec4f(view.plain.rgb * mix(vec3f(1.0), light, view.lighting), 1.0);
    }

    let own = select(in.back, in.front, is_front);
    var color = own.rgb;
    var gloss = vec3f(0.0);
    if finish.is_lit != 0u {
        let halfway = unit(KEY - unit(in.position));
        gloss = finish.specular * pow(max(dot(normal, halfway), 1e-4), 4.0 * finish.shininess);
        color = color * light * finish.diffuse + finish.emission;
    }
    var alpha = own.a;
    let straight = select(vec3f(1.0), texel.rgb / texel.a, texel.a > 0.0);
    switch finish.apply {
        case 1u: { color *= straight; }
        case 2u: { color = color * (1.0 - texel.a) + texel.rgb; }
        case 3u: { color = mix(color, finish.blend_color, straight); }
        case 4u: { color = straight; gloss = vec3f(0.0); }
        default: {}
    }
    if finish.apply != 2u && finish.heeds_alpha != 0u {
        alpha *= texel.a;
    }
    if alpha < 1.0 && finish.is_lit != 0u && finish.apply == 0u {
        // A sheet seen aslant is thicker, which draws the outline of each fold.
        alpha = 1.0 - pow(1.0 - alpha, inverseSqrt(max(abs(normal.z), 0.1)));
    }
    return vec4f(saturate(color) * alpha + gloss * sqrt(max(alpha, 0.0)), alpha);
}
