// A terrain's `ground_layers`. `layers/listed.rs` in Rust is the twin of their places. Colours are in sRGB until the end.

group_uniforms set_by_the_terrain;
// The rows of each layer, one after another.
uniform vec4 _cdlod_layer_rows[192];
// The layers that may lie in each band of slope, and in each of height. The last layer is the lowest bit.
uniform ivec2 _cdlod_layer_bands[64];
group_uniforms;

const int _CDLOD_ROWS = 6;
// From afar: colour and roughness; then repeats a metre of its widest pattern, the blend's sharpness, height and occlusion.
const int _CDLOD_FAR_COLOR_ROW = 0;
const int _CDLOD_FAR_REST_ROW = 1;
// What multiplies the textures' colour and roughness.
const int _CDLOD_COLOR_ROW = 2;
// Repeats a metre, detiling, and the numbers of its sheets of colour and of shape, or -1.
const int _CDLOD_TILING_ROW = 3;
// The ends of its slopes and of its heights.
const int _CDLOD_RANGES_ROW = 4;
// How far those wander, the normals' strength, and 1 if there is an albedo texture.
const int _CDLOD_REST_ROW = 5;

// A second layer with a smaller share is not drawn.
const float _CDLOD_LEAST_SHARE = 0.04;

// Colour and height; then a normal's x and y from -1 to 1, roughness and occlusion.
struct _CdlodTexel {
	vec4 color;
	vec4 shape;
};

vec4 _cdlod_row(int layer, int row) {
	return _cdlod_layer_rows[_CDLOD_ROWS * layer + row];
}

// Adds the layers that the rules put at a pixel, from the last down, until they have covered the share `left`.
void _cdlod_apply_rules(inout _CdlodMix found, float left, _CdlodPixel pixel, float noise) {
	// Rock stands out on ridges, and snow lies lower in gullies.
	vec2 drifts = clamp(noise + vec2(-0.8, 0.8) * pixel.hollow, -1.0, 1.0);
	vec2 values = vec2(pixel.slope, pixel.height);
	vec2 lean = vec2(1.0, min(pixel.slope / 30.0, 1.0));
	float relief = max(_cdlod_original_range.y - _cdlod_original_range.x, 1.0);
	ivec2 bands = ivec2(clamp(64.0 * vec2(values.x / 90.0, (values.y - _cdlod_original_range.x) / relief), 0.0, 63.0));
	uint candidates = uint(_cdlod_layer_bands[bands.x].x & _cdlod_layer_bands[bands.y].y);
	while (candidates != 0u && left > _CDLOD_NEGLIGIBLE) {
		uint bit = candidates & (~candidates + 1u);
		candidates ^= bit;
		// The exponent of a power of two is its bit's number. Compatibility has no `findLSB`.
		int layer = 158 - (floatBitsToInt(float(bit)) >> 23);
		vec4 ends = _cdlod_row(layer, _CDLOD_RANGES_ROW);
		vec2 reach = _cdlod_row(layer, _CDLOD_REST_ROW).xy * lean;
		vec2 moved = values + reach * drifts;
		vec2 cover = clamp(0.5 + 0.5 * (min(moved - ends.xz, ends.yw - moved) + 0.01) / (0.6 * reach + 0.01), 0.0, 1.0);
		float weight = left * cover.x * cover.y;
		_cdlod_add_layer(found, layer, weight);
		left -= weight;
	}
	_cdlod_add_layer(found, 0, left);
}

// Goes from one texel to the other as `share` goes from 0 to 1. The higher of them goes first, the more so the sharper it is.
_CdlodTexel _cdlod_blend(_CdlodTexel one, _CdlodTexel other, float share, float sharpness) {
	float softness = 1.0 - 0.97 * sharpness;
	float lead = 2.0 * share - 1.0 + (other.color.a - one.color.a) * (1.0 - softness);
	share = clamp(0.5 + 0.5 * lead / softness, 0.0, 1.0);
	return _CdlodTexel(mix(one.color, other.color, share), mix(one.shape, other.shape, share));
}

// A layer's sheets at one of the shifts that hide repeats. `sides` are the pixel's, in repeats.
_CdlodTexel _cdlod_read_sheets(vec2 sheets, vec2 uv, vec4 sides, float shift) {
	_CdlodTexel texel = _CdlodTexel(vec4(1.0, 1.0, 1.0, 0.5), vec4(0.5, 0.5, 1.0, 1.0));
	uv += fract(shift * vec2(0.7549, 0.5698));
	if (sheets.x >= 0.0) {
		texel.color = textureGrad(_cdlod_sheets, vec3(uv, sheets.x), sides.xy, sides.zw);
	}
	if (sheets.y >= 0.0) {
		texel.shape = textureGrad(_cdlod_sheets, vec3(uv, sheets.y), sides.xy, sides.zw);
	}
	return texel;
}

// `rest` is the layer's _CDLOD_FAR_REST_ROW.
_CdlodTexel _cdlod_layer_texel(int layer, vec4 rest, _CdlodPlane plane, float footprint) {
	vec4 far = _cdlod_row(layer, _CDLOD_FAR_COLOR_ROW);
	_CdlodTexel texel = _CdlodTexel(vec4(far.rgb, rest.z), vec4(0.0, 0.0, far.a, rest.w));

	// Where a repeat is under 8 pixels wide, the means do as well as the textures. Bumps even out twice as soon.
	vec2 nearness = clamp(2.0 - vec2(16.0, 32.0) * footprint * rest.x, 0.0, 1.0);
	if (nearness.x > 0.0) {
		vec4 tiling = _cdlod_row(layer, _CDLOD_TILING_ROW);
		vec2 sheets = vec2(tiling.z, nearness.y > 0.0 ? tiling.w : -1.0);
		vec2 uv = _cdlod_plane_uv(plane, mat2(tiling.x), 32);
		vec4 sides = vec4(plane.across, plane.down) * tiling.x;
		// Smooth noise cuts the ground into bands, each with its own shift. Only along their borders are two read.
		float band = 9.0 * tiling.y * textureLod(_cdlod_marks, vec3(uv / 32.0, _CDLOD_MOTTLE), 0.0).a;
		float shift = round(band);
		_CdlodTexel near = _cdlod_read_sheets(sheets, uv, sides, shift);
		float share = 5.0 * abs(band - shift) - 2.0;
		if (share > 0.0) {
			near = _cdlod_blend(near, _cdlod_read_sheets(sheets, uv, sides, shift + sign(band - shift)), share, 0.6);
		}

		vec4 more = _cdlod_row(layer, _CDLOD_REST_ROW);
		vec2 tilt = 2.0 * near.shape.xy - 1.0;
		tilt *= inversesqrt(max(1.0 - dot(tilt, tilt), 0.05));
		if (more.w == 0.0) {
			vec4 grain = variation * _cdlod_grain(plane, footprint, _CDLOD_MOTTLE, 1.9, _CDLOD_TURNED, false);
			near.color += vec4(vec3(0.2), 0.5) * grain.z;
			tilt += tiling.w < 0.0 ? vec2(-0.4, 0.4) * grain.xy : vec2(0.0);
		}
		vec4 color = _cdlod_row(layer, _CDLOD_COLOR_ROW);
		texel.color = mix(texel.color, near.color * vec4(color.rgb, 1.0), nearness.x);
		texel.shape = mix(texel.shape, vec4(tilt * more.z, near.shape.z * color.a, near.shape.w), nearness.y);
	}
	return texel;
}

// `splat` is all zero without a splat map, and `cover` is the colour map.
_CdlodSurface _cdlod_listed_surface(_CdlodPixel pixel, _CdlodMix found, float unpainted, vec4 splat, vec4 cover, out int layer) {
	_CdlodPlane top = _cdlod_plane(pixel, vec3(0.0, 1.0, 0.0), 1.0);
	vec4 broad = _cdlod_grain(top, pixel.footprint, _CDLOD_MOTTLE, 1130.0, _CDLOD_UPRIGHT, false);
	vec4 fine = _cdlod_grain(top, pixel.footprint, _CDLOD_MOTTLE, 83.0, _CDLOD_TURNED, false);
	if (splat == vec4(0.0)) {
		_cdlod_apply_rules(found, unpainted, pixel, 0.9 * broad.z + 0.8 * fine.z);
	} else {
		for (int index = 0; index < 4; index++) {
			_cdlod_add_layer(found, index < _cdlod_layer_count ? index : 0, unpainted * dot(splat, _cdlod_only(index)));
		}
	}
	layer = max(found.layers.x, 0);

	// Only the two strongest are drawn. Both lose the third's weight, so that no seam shows where it overtakes one.
	float share = (found.weights.y - found.weights.z) / (found.weights.x + found.weights.y - 2.0 * found.weights.z + 1e-5);
	if (share > _CDLOD_LEAST_SHARE) {
		// Close up, borders fray. The two layers change places at the middle of one, so the sign goes by their numbers.
		float fray = _cdlod_grain(top, pixel.footprint, _CDLOD_MOTTLE, 7.3, _CDLOD_LEANING, false).z * (found.layers.y > layer ? 4.0 : -4.0);
		share = clamp(share + variation * fray * share * (1.0 - share), 0.0, 1.0);
	}
	float steepness = variation * smoothstep(31.0, 43.0, pixel.slope);
	_CdlodSurface sum = _CdlodSurface(vec3(0.0), vec3(0.0), 0.0, 0.0);
	float shade = 0.0;
	vec3 planes = _cdlod_plane_weights(pixel.normal);
	for (int turn = 0; turn < 3 && planes != vec3(0.0); turn++) {
		_CdlodPlane plane = _cdlod_next_plane(pixel, planes);
		vec4 rest = _cdlod_row(layer, _CDLOD_FAR_REST_ROW);
		_CdlodTexel texel = _cdlod_layer_texel(layer, rest, plane, pixel.footprint);
		if (share > _CDLOD_LEAST_SHARE) {
			vec4 other = _cdlod_row(found.layers.y, _CDLOD_FAR_REST_ROW);
			// Far away a sharp border would flicker.
			float sharpness = 0.5 * (rest.y + other.y) * max(1.0 - pixel.footprint, 0.4);
			texel = _cdlod_blend(texel, _cdlod_layer_texel(found.layers.y, other, plane, pixel.footprint), share, sharpness);
		}
		vec2 slope = texel.shape.xy * vec2(-1.0, 1.0);
		if (steepness > 0.0) {
			vec4 crags = steepness * _cdlod_crags(plane, pixel.footprint);
			slope += 0.7 * crags.xy;
			shade += plane.weight * crags.z;
		}
		sum.albedo += plane.weight * texel.color.rgb;
		sum.bump += plane.weight * _cdlod_grain_bump(plane, slope);
		sum.roughness += plane.weight * texel.shape.z;
		sum.occlusion += plane.weight * texel.shape.w;
	}

	// What outlasts the textures into the distance. Seen from above it would streak a cliff, which has its crags instead.
	float level = variation - steepness;
	float dryness = level * (0.9 * broad.z + 0.7 * fine.z) - 0.8 * variation * pixel.shelter;
	float brightest = max(sum.albedo.r, max(sum.albedo.g, sum.albedo.b));
	float vividness = 1.0 - min(sum.albedo.r, min(sum.albedo.g, sum.albedo.b)) / max(brightest, 0.01);
	vec3 change = 0.55 * shade + 0.3 * level * broad.w + dryness * (0.25 + vividness * vec3(0.55, 0.1, 0.1));
	sum.albedo *= max(1.0 + change * max(1.0 - brightest, 0.0), 0.0);
	sum.albedo = _cdlod_from_srgb(sum.albedo, pixel.is_srgb) * mix(vec3(1.0), cover.rgb, cover.a);
	sum.bump += _cdlod_grain_bump(top, 0.15 * level * fine.xy);
	return sum;
}
