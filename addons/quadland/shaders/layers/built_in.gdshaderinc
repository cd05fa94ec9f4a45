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
group_uniforms;

// Maps with less relief than this, in metres, are lowland: a crater must not bring snow to a plain.
const float _CDLOD_LEAST_RELIEF = 50.0;

// Value noise from -1 to 1, then its gradient. It repeats every 65,536, which lets `cdlod_origin_shift` keep it in place.
vec3 _cdlod_value_noise(vec2 point) {
	vec2 corner = floor(point);
	ivec4 lines = ((ivec2(corner).xxyy + ivec4(32768, 32769, 32768, 32769)) & ivec4(65535)) - 32768;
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

// That noise, turned and scaled. `cell` is a cell's size, in the units of `point`.
vec3 _cdlod_octave_noise(vec2 point, vec2 cell, mat2 turn, float frequency) {
	vec2 shift = vec2(0.0);
	if (cdlod_origin_cell != ivec2(0)) {
		shift = cdlod_origin_shift(turn[0] * cell.x * frequency, turn[1] * cell.y * frequency, 65536);
	}
	vec3 found = _cdlod_value_noise(turn * point * frequency + shift);
	return vec3(found.x, found.yz * turn);
}

// Three octaves, each fading out before it is as fine as a pixel, which is `footprint` wide.
vec3 _cdlod_fractal_noise(vec2 point, float footprint, vec2 cell) {
	vec3 sum = vec3(0.0);
	mat2 turn = mat2(vec2(1.0, 0.0), vec2(0.0, 1.0));
	float frequency = 1.0;
	float amplitude = 0.55;
	for (int octave = 0; octave < 3; octave++) {
		if (footprint * frequency < 0.9) {
			sum += amplitude * (1.0 - smoothstep(0.3, 0.9, footprint * frequency)) * _cdlod_octave_noise(point, cell, turn, frequency);
		}
		turn = turn * mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8));
		frequency *= 2.6;
		amplitude *= 0.7;
	}
	return sum;
}

// The weights of grass, rock, snow and soil by slope and height. `drift` moves the borders; snow lies lower in hollows.
vec4 _cdlod_natural_weights(_CdlodPixel pixel, float drift, float hollow) {
	vec2 range = height_range;
	if (range.x == range.y) {
		range = vec2(_cdlod_original_range.x, max(_cdlod_original_range.y, _cdlod_original_range.x + _CDLOD_LEAST_RELIEF));
	}
	float altitude = (pixel.height - range.x) / (range.y - range.x);
	float slope = pixel.slope - rock_slope + 6.0 * drift - 7.0 * hollow;

	float rock = smoothstep(-3.0, 3.0, slope);
	float snow = smoothstep(-0.02, 0.02, altitude - snow_line + 0.06 * drift + 0.09 * hollow);
	snow *= 1.0 - smoothstep(2.0, 9.0, slope);
	float soil = smoothstep(-0.2, 0.2, altitude - soil_line - 0.15 * drift - 0.2 * hollow);
	soil = max(soil, 0.6 * smoothstep(-12.0, 0.0, slope));
	return vec4((1.0 - rock) * (1.0 - soil), rock, 0.0, (1.0 - rock) * soil) * (1.0 - snow) + vec4(0.0, 0.0, snow, 0.0);
}

// The layers' plain colours, mottled by the `broad` and `fine` noises and by grain. It adds their bumps to `surface`.
vec3 _cdlod_plain_albedo(_CdlodPixel pixel, vec4 weights, float broad, vec3 fine, inout _CdlodSurface surface) {
	_CdlodPlane top = _cdlod_plane(pixel, vec3(0.0, 1.0, 0.0), 1.0);
	vec4 mottle = vec4(0.0);
	vec4 blades = vec4(0.0);
	vec4 stones = vec4(0.0);
	vec4 crags = vec4(0.0);
	vec3 crag_bump = vec3(0.0);
	// This also leaves grain out of the inspector's preview, which has no pictures of it.
#ifdef _CDLOD_NO_layer_albedo
	if (weights.y < 1.0 - _CDLOD_NEGLIGIBLE) {
		// On large cells, the wide mottle fills the gap up to the noises. Both push the narrow one about, to hide its repeats.
		float coarseness = smoothstep(1.5, 8.0, cdlod_scale.x * _cdlod_node_scale.x);
		vec4 wide = _cdlod_grain(top, pixel.footprint, _CDLOD_MOTTLE, 83.0, _CDLOD_TURNED, false);
		_CdlodPlane pushed = top;
		pushed.at += vec2(4.0 * broad, 1.5 * wide.w);
		mottle = coarseness * wide + 0.8 * _cdlod_grain(pushed, pixel.footprint, _CDLOD_MOTTLE, 7.3, _CDLOD_LEANING, false);
	}
	if (weights.x > _CDLOD_NEGLIGIBLE) {
		blades = _cdlod_grain(top, pixel.footprint, _CDLOD_GRASS, 1.3, _CDLOD_TURNED, true);
	}
	if (weights.w > _CDLOD_NEGLIGIBLE) {
		stones = _cdlod_grain(top, pixel.footprint, _CDLOD_SOIL, 2.1, _CDLOD_UPRIGHT, true);
	}
	vec3 planes = weights.y > _CDLOD_NEGLIGIBLE ? _cdlod_plane_weights(pixel.normal) : vec3(0.0);
	for (int turn = 0; turn < 3 && planes != vec3(0.0); turn++) {
		_CdlodPlane plane = _cdlod_next_plane(pixel, planes);
		vec4 found = _cdlod_crags(plane, pixel.footprint);
		found += 0.75 * _cdlod_grain(plane, pixel.footprint, _CDLOD_ROCK, 3.7, _CDLOD_LEANING, false);
		found += 0.55 * _cdlod_grain(plane, pixel.footprint, _CDLOD_MOTTLE, 0.7, _CDLOD_TURNED, true);
		crags += plane.weight * found;
		crag_bump += plane.weight * _cdlod_grain_bump(plane, found.xy);
	}
#endif

	// Close up, a blend of two layers breaks into patches of each.
	weights *= exp2(variation * vec4(-7.0 * mottle.z + 4.0 * blades.z, 6.0 * crags.z, -3.0 * mottle.z, 4.0 * stones.z));
	weights /= dot(weights, vec4(1.0));
	vec2 slope = fine.yz * dot(weights, vec4(0.1, 0.1, 0.04, 0.14));
	slope += variation * (mottle.xy * dot(weights, vec4(0.25, 0.0, 0.2, 0.25)) + 0.4 * weights.x * blades.xy + 0.7 * weights.w * stones.xy);
	surface.bump += _cdlod_grain_bump(top, slope) + 0.8 * variation * weights.y * crag_bump;

	// Grass is lush in hollows and dry on ridges. In sRGB the same factor would change the light over twice as much.
	float gain = pixel.is_srgb ? 1.0 / 2.2 : 1.0;
	float grain = gain * variation;
	float hollow = variation * pixel.shelter;
	float lush = clamp(1.1 * hollow + 0.9 * broad + 0.6 * fine.x, -1.0, 1.0) + 0.7 * variation * mottle.z;
	vec3 grass = grass_color * pow(vec3(0.45, 0.62, 0.66), vec3(gain * lush));
	vec3 rock = rock_color * (1.0 + gain * (0.25 * fine.x - 0.3 * hollow + vec3(0.3, 0.2, 0.1) * broad));
	vec3 soil = soil_color * (1.0 + gain * (0.35 * fine.x - 0.3 * hollow - 0.15 * broad));
	grass *= exp2(grain * (1.7 * blades.z + vec3(0.7, 0.1, 0.3) * blades.w));
	rock *= exp2(grain * (0.95 * crags.z + vec3(0.12, 0.0, -0.12) * crags.w));
	soil *= exp2(grain * (0.5 * mottle.z + 0.8 * stones.z + vec3(-0.1, 0.0, 0.25) * stones.w));
	return grass * weights.x + rock * weights.y + snow_color * weights.z + soil * weights.w;
}

// `splat` is all zero without a splat map, and `cover` is the colour map.
_CdlodSurface _cdlod_built_in_surface(_CdlodPixel pixel, _CdlodMix paint, float unpainted, vec4 splat, vec4 cover, out int layer) {
	// Noise is sized in cells, as it stands in for what is too fine for the map. Height skews it, to mark cliffs too.
	vec2 cell = cdlod_scale.xz * _cdlod_node_scale.xz;
	vec2 point = (pixel.position.xz + pixel.position.y * vec2(0.6, 0.45)) / cell.x;
	float footprint = pixel.footprint / cell.x;
	float broad = variation * _cdlod_fractal_noise(point / 45.0, footprint / 45.0, cell / cell.x / 45.0).x;
	vec3 fine = variation * _cdlod_fractal_noise(point / 2.3, footprint / 2.3, cell / cell.x / 2.3);

	vec4 weights = splat != vec4(0.0) ? splat : _cdlod_natural_weights(pixel, 0.8 * broad + 0.6 * fine.x, variation * pixel.hollow);
	if (unpainted < 1.0) {
		weights *= max(unpainted, 0.0);
		weights += _cdlod_only(paint.layers.x) * paint.weights.x + _cdlod_only(paint.layers.y) * paint.weights.y;
		weights += _cdlod_only(paint.layers.z) * paint.weights.z;
		weights /= dot(weights, vec4(1.0));
	}
	layer = _cdlod_greatest(weights);

	_CdlodSurface surface = _CdlodSurface(vec3(1.0), vec3(0.0), dot(weights, _CDLOD_PLAIN_ROUGHNESS), 1.0);
#if defined(_CDLOD_PACKED) || !(defined(_CDLOD_NO_layer_albedo) && defined(_CDLOD_NO_layer_normal) && defined(_CDLOD_NO_layer_roughness))
	surface = _cdlod_array_surface(pixel, weights);
#endif
	vec3 plain = vec3(1.0);
	if (!cdlod_has_layer_albedo) {
		plain = _cdlod_plain_albedo(pixel, weights, broad, fine, surface);
	}
	surface.albedo *= mix(plain, cover.rgb, cover.a);
	return surface;
}
