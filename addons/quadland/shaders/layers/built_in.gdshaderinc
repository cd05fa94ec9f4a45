// Grass, rock, snow and soil, for a terrain with no `ground_layers`. `layers/built_in.rs` in Rust is the twin of their places.

group_uniforms colors;
uniform vec3 grass_color : source_color = vec3(0.35, 0.43, 0.2);
uniform vec3 rock_color : source_color = vec3(0.47, 0.44, 0.41);
uniform vec3 snow_color : source_color = vec3(0.93, 0.94, 0.97);
uniform vec3 soil_color : source_color = vec3(0.55, 0.48, 0.34);
// How much noise and the shape of the ground vary the colours, and these four layers' borders.
uniform float variation : hint_range(0.0, 1.0) = 1.0;

group_uniforms placement;
// Ground steeper than this many degrees is rock.
uniform float rock_slope : hint_range(0.0, 90.0) = 38.0;
// Where grass gives way to soil, and soil to snow: 0 is the bottom of `height_range` and 1 the top.
uniform float soil_line : hint_range(0.0, 2.0) = 0.55;
uniform float snow_line : hint_range(0.0, 2.0) = 0.72;
// In local metres. While the two are equal, the range that the map had before it was edited is used.
uniform vec2 height_range = vec2(0.0, 0.0);

group_uniforms set_by_the_terrain;
// What keeps each octave of the two noises on the ground when `origin_cell` changes.
uniform vec2 _cdlod_octave_shifts[6];
group_uniforms;

// Maps with less relief than this, in metres, are lowland: a crater must not bring snow to a plain.
const float _CDLOD_LEAST_RELIEF = 50.0;

// Value noise from -1 to 1, then its gradient. It repeats every 65,536, so a shift of less keeps it in place.
vec3 _cdlod_value_noise(vec2 point) {
	vec2 corner = floor(point);
	ivec4 lines = (ivec2(corner).xxyy * 65536 + ivec4(0, 65536, 0, 65536)) >> ivec4(16);
	uvec4 seeds = uvec4(lines) * uvec2(1597334677u, 1140071481u).xxyy;
	uvec4 bits = seeds.xyxy ^ seeds.zzww;
	bits = (bits ^ (bits >> uvec4(15u))) * 2146121005u;
	// Floats from 2 to 4, made with no conversion.
	vec4 values = uintBitsToFloat((bits >> uvec4(9u)) | uvec4(1073741824u));

	vec2 within = point - corner;
	vec2 eased = within * within * (3.0 - 2.0 * within);
	vec2 steps = values.yz - values.x;
	float twist = values.w - values.y - steps.y;
	return vec3(values.x - 3.0 + dot(steps, eased) + twist * eased.x * eased.y, 6.0 * within * (1.0 - within) * (steps + twist * eased.yx));
}

// One octave of it, turned by a cosine and sine. It fades out before it is as fine as a pixel, which is `footprint` wide.
vec3 _cdlod_octave(vec2 point, float footprint, vec2 shift, vec2 turn, float frequency) {
	vec3 found = vec3(0.0);
	if (footprint < 0.9 / frequency) {
		mat2 rotation = mat2(turn, vec2(-turn.y, turn.x));
		found = _cdlod_value_noise(rotation * frequency * point + shift);
		found = vec3(found.x, found.yz * rotation) * (1.0 - smoothstep(0.3 / frequency, 0.9 / frequency, footprint));
	}
	return found;
}

// Three octaves, of which the widest is `size`. Their shifts start at `first`.
vec3 _cdlod_fractal_noise(vec2 point, float footprint, float size, int first) {
	vec3 sum = 0.55 * _cdlod_octave(point, footprint, _cdlod_octave_shifts[first], vec2(1.0, 0.0), 1.0 / size);
	sum += 0.385 * _cdlod_octave(point, footprint, _cdlod_octave_shifts[first + 1], vec2(0.8, 0.6), 2.6 / size);
	return sum + 0.2695 * _cdlod_octave(point, footprint, _cdlod_octave_shifts[first + 2], vec2(0.28, 0.96), 6.76 / size);
}

// The weights of grass, rock, snow and soil by slope and height. `drift` moves the borders; snow lies lower in hollows.
vec4 _cdlod_natural_weights(float height, float steepness, float drift, float hollow) {
	vec2 range = height_range;
	if (range.x == range.y) {
		range = vec2(_cdlod_original_range.x, max(_cdlod_original_range.y, _cdlod_original_range.x + _CDLOD_LEAST_RELIEF));
	}
	float altitude = (height - range.x) / (range.y - range.x);
	float slope = steepness - rock_slope + 6.0 * drift - 7.0 * hollow;

	float rock = smoothstep(-3.0, 3.0, slope);
	float snow = smoothstep(-0.02, 0.02, altitude - snow_line + 0.06 * drift + 0.09 * hollow);
	snow *= 1.0 - smoothstep(2.0, 9.0, slope);
	float soil = smoothstep(-0.2, 0.2, altitude - soil_line - 0.15 * drift - 0.2 * hollow);
	soil = max(soil, 0.6 * smoothstep(-12.0, 0.0, slope));
	return vec4((1.0 - rock) * (1.0 - soil), rock, 0.0, (1.0 - rock) * soil) * (1.0 - snow) + vec4(0.0, 0.0, snow, 0.0);
}

// The layers' plain colours, mottled by the `broad` and `fine` noises and by grain. It adds their bumps to `surface`.
vec3 _cdlod_plain_albedo(_CdlodPixel pixel, _CdlodSite site, vec4 weights, float broad, vec3 fine, inout _CdlodSurface surface) {
	_CdlodPlane top = _cdlod_level_plane();
	_CdlodPlane plane = top;
	vec4 mottle = vec4(0.0);
	vec4 blades = vec4(0.0);
	vec4 stones = vec4(0.0);
	vec4 crags = vec4(0.0);
	// This also leaves grain out of the inspector's preview, which has no pictures of it.
#ifdef _CDLOD_NO_layer_albedo
	// On large cells, the wide mottle fills the gap up to the noises.
	mottle = smoothstep(1.5, 8.0, cdlod_scale.x * _cdlod_node_scale.x) * pixel.fine;
	if (pixel.footprint < _CDLOD_FRAY_FOOTPRINT) {
		mottle += 0.8 * _cdlod_fray(pixel, vec2(4.0 * broad, 1.5 * pixel.fine.w));
		if (weights.x > _CDLOD_NEGLIGIBLE && pixel.footprint < 1.3 / 24.0) {
			blades = _cdlod_grain(pixel, top, _CDLOD_GRASS, 1.3, _CDLOD_TURNED, true);
		}
		if (weights.w > _CDLOD_NEGLIGIBLE && pixel.footprint < 2.1 / 24.0) {
			stones = _cdlod_grain(pixel, top, _CDLOD_SOIL, 2.1, _CDLOD_UPRIGHT, true);
		}
	}
	if (weights.y > _CDLOD_NEGLIGIBLE && pixel.footprint < _CDLOD_CRAG_FOOTPRINT) {
		plane = _cdlod_facing_plane(site.normal, mottle, pixel.fine);
		crags = _cdlod_crags(pixel, plane);
		if (pixel.footprint < 3.7 / 40.0) {
			crags += 0.75 * _cdlod_grain(pixel, plane, _CDLOD_ROCK, 3.7, _CDLOD_LEANING, false);
			crags += 0.55 * _cdlod_grain(pixel, plane, _CDLOD_MOTTLE, 0.7, _CDLOD_TURNED, true);
		}
	}
#endif

	// Close up, a blend of two layers breaks into patches of each.
	weights *= exp2(variation * vec4(-7.0 * mottle.z + 4.0 * blades.z, 6.0 * crags.z, -3.0 * mottle.z, 4.0 * stones.z));
	weights /= dot(weights, vec4(1.0));
	vec2 slope = fine.yz * dot(weights, vec4(0.1, 0.1, 0.04, 0.14));
	slope += variation * (mottle.xy * dot(weights, vec4(0.25, 0.0, 0.2, 0.25)) + 0.4 * weights.x * blades.xy + 0.7 * weights.w * stones.xy);
	surface.bump += _cdlod_bump(top, slope) + _cdlod_bump(plane, 0.8 * variation * weights.y * crags.xy);

	// Grass is lush in hollows and dry on ridges. In sRGB the same factor would change the light over twice as much.
	float gain = pixel.is_srgb ? 1.0 / 2.2 : 1.0;
	float grain = gain * variation;
	float hollow = variation * site.shelter;
	float lush = clamp(1.1 * hollow + 0.9 * broad + 0.6 * fine.x, -1.0, 1.0) + 0.7 * variation * mottle.z;
	vec3 grass = grass_color * exp2(gain * lush * log2(vec3(0.45, 0.62, 0.66)) + grain * (1.7 * blades.z + vec3(0.7, 0.1, 0.3) * blades.w));
	vec3 rock = rock_color * (1.0 + gain * (0.25 * fine.x - 0.3 * hollow + vec3(0.3, 0.2, 0.1) * broad));
	vec3 soil = soil_color * (1.0 + gain * (0.35 * fine.x - 0.3 * hollow - 0.15 * broad));
	rock *= exp2(grain * 0.95 * crags.z) * (1.0 + grain * crags.w * vec3(0.08, 0.0, -0.08));
	soil *= exp2(grain * (0.5 * mottle.z + 0.8 * stones.z)) * (1.0 + grain * stones.w * vec3(-0.07, 0.0, 0.17));
	return grass * weights.x + rock * weights.y + snow_color * weights.z + soil * weights.w;
}

// `splat` is all zero without a splat map, and `cover` is the colour map.
_CdlodSurface _cdlod_built_in_surface(_CdlodPixel pixel, _CdlodSite site, vec4 splat, vec4 cover, out int layer) {
	// Noise is sized in cells, as it stands in for what is too fine for the map. Height skews it, to mark cliffs too.
	float cell = cdlod_scale.x * _cdlod_node_scale.x;
	vec2 point = (pixel.position.xz + pixel.position.y * vec2(0.6, 0.45)) / cell;
	float broad = variation * _cdlod_fractal_noise(point, pixel.footprint / cell, 45.0, 0).x;
	vec3 fine = variation * _cdlod_fractal_noise(point, pixel.footprint / cell, 2.3, 3);

	vec4 weights = splat != vec4(0.0) ? splat : _cdlod_natural_weights(pixel.height, site.slope, 0.8 * broad + 0.6 * fine.x, variation * site.hollow);
	_CdlodMix paint = _CdlodMix(ivec3(-1, -2, -3), vec3(0.0));
	float unpainted = _cdlod_lay_paint(site, paint);
	if (unpainted < 1.0) {
		weights *= unpainted;
		weights += _cdlod_only(paint.layers.x) * paint.weights.x + _cdlod_only(paint.layers.y) * paint.weights.y;
		weights += _cdlod_only(paint.layers.z) * paint.weights.z;
		weights /= dot(weights, vec4(1.0));
	}
	layer = _cdlod_greatest(weights);

	_CdlodSurface surface = _CdlodSurface(vec3(1.0), vec3(0.0), dot(weights, _CDLOD_PLAIN_ROUGHNESS), 1.0);
#if defined(_CDLOD_PACKED) || !(defined(_CDLOD_NO_layer_albedo) && defined(_CDLOD_NO_layer_normal) && defined(_CDLOD_NO_layer_roughness))
	surface = _cdlod_array_surface(pixel, site.normal, weights);
#endif
	vec3 plain = vec3(1.0);
	if (!cdlod_has_layer_albedo) {
		plain = _cdlod_plain_albedo(pixel, site, weights, broad, fine, surface);
	}
	surface.albedo *= mix(plain, cover.rgb, cover.a);
	return surface;
}
