//! Each block's fields after its size, in each version. A field has one name in all of them.

/// For Sunshine's JPA, for JPAC1 and for JPAC2.
pub(super) type Layouts = [&'static str; 3];

pub(super) const SOURCE: Layouts = [
    "unused 4, vec scale position, ivec rotation, u8 volume interval, unused 2, u16 divisions, \
     f32 rate, fix rate_random, i16 last_frame first_frame, u16 size, fix sweep inner_radius, \
     i16 life, fix life_random weight weight_random speed_random acceleration_random \
     air_resistance air_random, f32 outward_speed axial_speed random_speed directed_speed \
     acceleration, fixvec direction, fix spread, \
     u32 flags[even_density:0|even_spacing:1|scales_speed:2|follows:3], hex keyed",
    "unused 4, u32 flags[even_density:0|even_spacing:1|scales_speed:2|follows:3|volume:8-10], \
     f32 sweep inner_radius, u16 size divisions, f32 rate rate_random, u8 interval, unused 1, \
     i16 last_frame first_frame life, f32 life_random outward_speed axial_speed random_speed \
     directed_speed speed_random spread air_resistance air_random weight weight_random \
     acceleration acceleration_random, vec scale position direction, ivec rotation",
    "u32 flags[even_density:0|even_spacing:1|scales_speed:2|follows:3|volume:8-10] user, \
     vec scale position direction, f32 outward_speed axial_speed random_speed directed_speed \
     spread speed_random rate rate_random life_random sweep inner_radius air_resistance \
     weight_random, ivec rotation, i16 last_frame first_frame life, u16 size divisions, \
     u8 interval",
];

pub(super) const SHAPE: Layouts = [
    "unused 10, i16 swap_offset primary_offset secondary_offset, f32 height width, \
     i16 phase_random, u8 colour_timing[shares_colours:1] texture_timing[shares_textures:1] \
     shape facing axis, unused 9, u8 mix blend_flags, unused 3, u8 blend_mode source destination \
     logic test_0 reference_0 test_op test_1 reference_1 depth_flags tests_depth depth_test \
     writes_depth tone projects order, unused 7, u8 texture_flags[swaps:0] swap_mode swap_count \
     texture, unused 12, i16 fade_frames, u8 fade_mode, unused 1, \
     u8 primary_flags[fades_primary:1] secondary_flags[fades_secondary:1] primary_count \
     secondary_count, rgba primary secondary, unused 20, \
     fix*10 offset_s offset_t scale_s scale_t tiling_s tiling_t, fix scroll_s scroll_t, \
     fix/10 grow_s grow_t, fix spin, u8 scrolls",
    "unused 4, u32 flags[shape:0-3|facing:4-6|axis:7-9|plane:10|shares_colours:12|\
     shares_textures:14|mix:15-17|flat_alpha:18|projects:20|scrolls:24], \
     i16 primary_offset secondary_offset, f32 width height, i16 phase_random, \
     u16 blending[blend_mode:0-1|source:2-5|destination:6-9], \
     u8 alpha_test[test_0:0-2|test_op:3-4|test_1:5-7] reference_0 reference_1 \
     depth[tests_depth:0|depth_test:1-3|writes_depth:4] texture_flags[swaps:0|swap_mode:2-4] \
     swap_count texture colour_flags[fades_primary:1|fades_secondary:3|fade_mode:4-6] \
     primary_count secondary_count, i16 fade_frames, rgba primary secondary, \
     f32 tiling_s tiling_t offset_s offset_t scale_s scale_t scroll_s scroll_t grow_s grow_t spin",
    "u32 flags[shape:0-3|facing:4-6|axis:7-9|plane:10|shares_colours:12|shares_textures:14|\
     mix:15-17|flat_alpha:18|projects:20|scrolls:24|doubles_s:25|doubles_t:26|hides_parent:27], \
     i16 primary_offset secondary_offset, f32 width height, \
     u16 blending[blend_mode:0-1|source:2-5|destination:6-9], \
     u8 alpha_test[test_0:0-2|test_op:3-4|test_1:5-7] reference_0 reference_1 \
     depth[tests_depth:0|depth_test:1-3|writes_depth:4] texture_flags[swaps:0|swap_mode:2-4] \
     swap_count texture colour_flags[fades_primary:1|fades_secondary:3|fade_mode:4-6] \
     primary_count secondary_count, i16 fade_frames, rgba primary secondary, \
     u8 phase_random colour_phase_mask texture_phase_mask, unused 3",
];

/// It follows JPAC2's shape if that scrolls.
pub(super) const SCROLLING: &str =
    "f32 offset_s offset_t scale_s scale_t turn scroll_s scroll_t grow_s grow_t spin";

pub(super) const CHANGE: Layouts = [
    "unused 12, fix alpha_in alpha_out first_alpha alpha last_alpha, \
     u8 alpha_flags[fades:0|flickers:1] flicker_kind, \
     fix flicker_rate second_flicker_rate flicker_depth flicker_random, unused 12, \
     fix scale_random scale_in scale_out, fix*10 first_height, unused 2, fix*10 last_height, \
     u8 pivot_y height_mode, i16 height_cycle, fix*10 first_width, unused 2, fix*10 last_width, \
     u8 pivot_x width_mode, i16 width_cycle, u8 scale_flags[scales:0|scales_apart:1], unused 11, \
     fix angle turning turning_random angle_random turning_share, u8 turns",
    "unused 4, u32 flags[fades:0|flickers:1|scales:8|scales_apart:9|pivot_x:14-15|pivot_y:16-17|\
     turns:24], unused 4, f32 alpha_in alpha_out first_alpha alpha last_alpha flicker_rate \
     second_flicker_rate flicker_depth flicker_random scale_in scale_out first_width last_width \
     first_height last_height scale_random, i16 width_cycle height_cycle, \
     f32 angle turning angle_random turning_random turning_share",
    "u32 flags[scales:0|scales_apart:1|width_mode:8-9|height_mode:10-11|pivot_x:12-13|\
     pivot_y:14-15|fades:16|flickers:17|turns:24], f32 scale_in scale_out first_width last_width \
     first_height last_height scale_random, i16 width_cycle height_cycle, \
     f32 alpha_in alpha_out first_alpha alpha last_alpha flicker_rate flicker_random \
     flicker_depth angle angle_random turning turning_random turning_share",
];

pub(super) const CHILDREN: Layouts = [
    "unused 8, u8 shape facing axis, unused 1, i16 life rate, fix timing, u8 interval, unused 13, \
     f32 scatter speed, fix inherited_speed speed_random gravity, u8 is_forced, unused 13, \
     u8 draw_flags[shows_parent:0] shrinks fades texture, fix inherited_scale inherited_alpha, \
     f32 height width, fix turning, u8 turns \
     inherits[inherits_scale:0|inherits_alpha:1|inherits_colour:2], rgba primary secondary, \
     fix inherited_colour",
    "unused 4, u32 flags[shape:0-3|facing:4-6|axis:7-9|plane:10|inherits_scale:16|\
     inherits_alpha:17|inherits_colour:18|shows_parent:19|is_forced:21|shrinks:22|fades:23|\
     turns:24], f32 scatter speed speed_random inherited_speed gravity timing, i16 life rate, \
     u8 interval, unused 3, f32 width height turning inherited_scale inherited_alpha \
     inherited_colour, rgba primary secondary, u8 texture",
    "u32 flags[shape:0-3|facing:4-6|axis:7-9|plane:10|inherits_scale:16|inherits_alpha:17|\
     inherits_colour:18|is_forced:21|shrinks:22|fades:23|turns:24], \
     f32 scatter speed speed_random inherited_speed gravity width height inherited_scale \
     inherited_alpha inherited_colour, rgba primary secondary, f32 timing, i16 life rate, \
     u8 interval texture, i16 turning",
];

pub(super) const MORE_TEXTURES: Layouts = [
    "unused 8, u8 displaces matrix, fix m00 m01 m02 m10 m11 m12, i8 exponent, \
     u8 displacing_texture sub_texture, unused 15, u8 second_flags[has_second:0], unused 2, \
     u8 second_texture",
    "unused 4, u32 flags[displaces:0-1|has_second:8], f32 m00 m01 m02 m10 m11 m12, i8 exponent, \
     unused 3, u8 displacing_texture sub_texture second_texture",
    "u32 flags[displaces:0|has_second:8], f32 m00 m01 m02 m10 m11 m12, i8 exponent, \
     u8 displacing_texture second_texture",
];

pub(super) const FORCE: Layouts = [
    "unused 4, u8 kind, unused 1, u8 adds_to cycle, \
     u16 status[is_global:1|starts:3|ends:4|fades_in:5|fades_out:6], unused 2, \
     f32 strength outer_strength reach, vec position direction, f32 radius second third, \
     fix fade_in fade_out start end",
    "unused 4, u32 flags[kind:0-3|adds_to:8-9|is_global:17|starts:19|ends:20|fades_in:21|\
     fades_out:22], f32 strength outer_strength reach, vec position direction, \
     f32 radius second third fade_in fade_out start end, u8 cycle",
    "u32 flags[kind:0-3|adds_to:8-9|is_global:17|starts:19|ends:20|fades_in:21|fades_out:22], \
     vec position direction, f32 strength outer_strength radius fade_in fade_out start end, \
     u8 cycle",
];

pub(super) const CURVE: Layouts = [
    "unused 8, u8 count, unused 1, u8 loops, unused 13",
    "unused 4, u8 target, unused 3, u8 count, unused 1, u8 loops, unused 13",
    "u8 target count, unused 1, u8 loops",
];

/// What a curve drives, by its number.
pub(super) const TARGETS: [&str; 11] = [
    "rate",
    "size",
    "sweep",
    "inner_radius",
    "life",
    "weight",
    "outward_speed",
    "axial_speed",
    "directed_speed",
    "spread",
    "particle_scale",
];
