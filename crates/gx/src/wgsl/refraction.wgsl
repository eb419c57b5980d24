// Samples the frame's copy at `uv`, unless that would show something that is not behind the
// surface. The copy's alpha is the share of a pixel in which no refracting surface is seen.
fn texel_behind(copy: texture_2d<f32>, how: sampler, uv: vec2f, pixel: vec2f) -> vec4i {
    var colour = textureSampleLevel(copy, how, uv, 0.0);
    if view.has_mask == 0u {
        return vec4i(colour * 255.0 + 0.5);
    }
    if colour.a > 0.0 {
        colour = textureLoad(copy, vec2i(pixel), 0);
    }
    // On an edge, the pixel's own samples have been mixed with those of what is in front.
    if colour.a > 0.0 {
        let last = vec2i(textureDimensions(copy)) - 1;
        for (var n = 0; n < 9; n++) {
            let at = clamp(vec2i(pixel) + vec2i(n % 3, n / 3) - 1, vec2i(0), last);
            let beside = textureLoad(copy, at, 0);
            colour = select(colour, beside, beside.a < colour.a);
        }
    }
    return vec4i(vec3i(colour.rgb * 255.0 + 0.5), 255);
}
