// Passes over a whole picture. Each reads `source`, and some `glow` too.

struct Effects {
    wash: vec4f,
    tint: vec3f,
    keep: f32,
    // In texture coordinates.
    radius: vec2f,
    threshold: f32,
    gain: f32,
    // The size of the bright pass's target.
    half_size: vec2f,
    // 1 to screen the glow over the picture, or 0 to add it.
    softness: f32,
}

@group(1) @binding(0) var<uniform> effects: Effects;
@group(1) @binding(1) var bilinear: sampler;
@group(1) @binding(2) var source: texture_2d<f32>;
@group(1) @binding(3) var glow: texture_2d<f32>;

struct Point {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

// One triangle that covers the target.
@vertex
fn cover(@builtin(vertex_index) index: u32) -> Point {
    let uv = vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0;
    return Point(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

fn tap(picture: texture_2d<f32>, uv: vec2f) -> vec3f {
    return textureSampleLevel(picture, bilinear, uv, 0.0).rgb;
}

@fragment
fn copy(in: Point) -> @location(0) vec4f {
    return textureLoad(source, vec2u(in.pixel.xy), 0);
}

@fragment
fn flip(in: Point) -> @location(0) vec4f {
    let at = vec2u(in.pixel.xy);
    return textureLoad(source, vec2u(textureDimensions(source).x - 1u - at.x, at.y), 0);
}

// Every pixel of a large picture counts, or small lights would flicker. A tap covers four.
@fragment
fn bright(in: Point) -> @location(0) vec4f {
    let taps = min(ceil(vec2f(textureDimensions(source)) / effects.half_size / 2.0), vec2f(8.0));
    var sum = vec3f(0.0);
    for (var y = 0.5; y < taps.y; y += 1.0) {
        for (var x = 0.5; x < taps.x; x += 1.0) {
            sum += tap(source, in.uv + (vec2f(x, y) / taps - 0.5) / effects.half_size);
        }
    }
    let colour = sum / (taps.x * taps.y);
    return vec4f(colour * saturate(dot(colour, vec3f(0.25, 0.25, 0.5)) - effects.threshold), 1.0);
}

@fragment
fn halve(in: Point) -> @location(0) vec4f {
    return vec4f(tap(source, in.uv), 1.0);
}

@fragment
fn blur(in: Point) -> @location(0) vec4f {
    var sum = tap(source, in.uv);
    for (var turn = 0.0; turn < 7.0; turn += 1.0) {
        let angle = radians(turn * 360.0 / 7.0);
        sum += tap(source, in.uv + vec2f(cos(angle), sin(angle)) * effects.radius);
    }
    return vec4f(sum * effects.gain, 1.0);
}

@fragment
fn merge(in: Point) -> @location(0) vec4f {
    return vec4f(mix(tap(source, in.uv), tap(glow, in.uv), 64.0 / 255.0), 1.0);
}

@fragment
fn combine(in: Point) -> @location(0) vec4f {
    let pixel = textureLoad(source, vec2u(in.pixel.xy), 0);
    let washed = mix(pixel.rgb, pixel.r * effects.wash.rgb, effects.wash.a);
    let bloom = tap(glow, in.uv) * effects.tint;
    return vec4f(bloom * (1.0 - washed * effects.softness) + washed * effects.keep, pixel.a);
}
