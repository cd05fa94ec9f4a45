// A terrain's `ground_layers`. `layers/listed.rs` in Rust is the twin of their places. Colours are in sRGB until the end.

group_uniforms set_by_the_terrain;
// The rows of each layer, one after another.
uniform vec4 _cdlod_layer_rows[224];
// The layers that may lie in each band of slope, and in each of height. The last layer is the lowest bit.
uniform ivec2 _cdlod_layer_bands[64];
group_uniforms;

const int _CDLOD_ROWS = 7;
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
// The x and z, in repeats, that keep it on the ground when `origin_cell` changes; and the mipmap for a pixel of one metre.
const int _CDLOD_PLACE_ROW = 6;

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

// Keeps the three greatest in order. Each is a weight's bits, with 3 more than its layer in place of the lowest six.
ivec3 _cdlod_rank(ivec3 ranks, int layer, float weight) {
	int rank = (floatBitsToInt(weight) & ~63) + layer + 3;
	return max(ranks, ivec3(rank, min(ranks.xy, ivec2(rank))));
}

// The layers that the rules put at a pixel. They are tried from the last down, until they have covered it.
_CdlodMix _cdlod_apply_rules(_CdlodPixel pixel, _CdlodSite site) {
	// Rock stands out on ridges, and snow lies lower in gullies.
	vec2 drifts = clamp(0.9 * pixel.broad.z + 0.8 * pixel.fine.z + vec2(-0.8, 0.8) * site.hollow, -1.0, 1.0);
	vec2 values = vec2(site.slope, pixel.height);
	vec2 lean = vec2(1.0, min(site.slope / 30.0, 1.0));
	float relief = max(_cdlod_original_range.y - _cdlod_original_range.x, 1.0);
	ivec2 bands = ivec2(clamp(64.0 * vec2(values.x / 90.0, (values.y - _cdlod_original_range.x) / relief), 0.0, 63.0));
	uint candidates = uint(_cdlod_layer_bands[bands.x].x & _cdlod_layer_bands[bands.y].y);
	ivec3 ranks = ivec3(2, 1, 0);
	float left = 1.0;
	while (candidates != 0u && left > _CDLOD_NEGLIGIBLE) {
		uint others = candidates & (candidates - 1u);
		// The exponent of a power of two is its bit's number. Compatibility has no `findLSB`.
		int layer = 158 - (floatBitsToInt(float(candidates - others)) >> 23);
		candidates = others;
		vec4 ends = _cdlod_row(layer, _CDLOD_RANGES_ROW);
		vec2 reach = _cdlod_row(layer, _CDLOD_REST_ROW).xy * lean;
		vec2 moved = values + reach * drifts;
		vec2 cover = clamp(0.5 + (min(moved - ends.xz, ends.yw - moved) + 0.01) / (1.2 * reach + 0.02), 0.0, 1.0);
		float weight = left * cover.x * cover.y;
		ranks = _cdlod_rank(ranks, layer, weight);
		left -= weight;
	}
	ranks = _cdlod_rank(ranks, 0, left);
	return _CdlodMix((ranks & ivec3(63)) - 3, intBitsToFloat(ranks & ivec3(~63)));
}

// Goes from one texel to the other as `share` goes from 0 to 1. The higher of them goes first, the more so the sharper it is.
_CdlodTexel _cdlod_blend(_CdlodTexel one, _CdlodTexel other, float share, float sharpness) {
	float softness = 1.0 - 0.97 * sharpness;
	float lead = 2.0 * share - 1.0 + (other.color.a - one.color.a) * (1.0 - softness);
	share = clamp(0.5 + 0.5 * lead / softness, 0.0, 1.0);
	return _CdlodTexel(mix(one.color, other.color, share), mix(one.shape, other.shape, share));
}

// A layer's sheets at one of the shifts that hide repeats. `sides` are the pixel's, in repeats. Only colour is worth filtering
// for the angle.
_CdlodTexel _cdlod_read_sheets(vec2 sheets, vec2 uv, vec4 sides, float mipmap, float shift) {
	_CdlodTexel texel = _CdlodTexel(vec4(1.0, 1.0, 1.0, 0.5), vec4(0.5, 0.5, 1.0, 1.0));
	uv += fract(shift * vec2(0.7549, 0.5698));
	if (sheets.x >= 0.0) {
		texel.color = textureGrad(_cdlod_sheets, vec3(uv, sheets.x), sides.xy, sides.zw);
	}
	if (sheets.y >= 0.0) {
		texel.shape = textureLod(_cdlod_sheets, vec3(uv, sheets.y), mipmap);
	}
	return texel;
}

// `rest` is the layer's _CDLOD_FAR_REST_ROW. `drift` is smooth noise, which changes by about 1 in a metre.
_CdlodTexel _cdlod_layer_texel(int layer, vec4 rest, _CdlodPixel pixel, _CdlodPlane plane, float drift) {
	vec4 far = _cdlod_row(layer, _CDLOD_FAR_COLOR_ROW);
	_CdlodTexel texel = _CdlodTexel(vec4(far.rgb, rest.z), vec4(0.0, 0.0, far.a, rest.w));

	// Where a repeat is under 8 pixels wide, the means do as well as the textures. Bumps even out twice as soon.
	vec2 nearness = clamp(2.0 - vec2(16.0, 32.0) * pixel.footprint * rest.x, 0.0, 1.0);
	if (nearness.x > 0.0) {
		vec4 tiling = _cdlod_row(layer, _CDLOD_TILING_ROW);
		vec4 place = _cdlod_row(layer, _CDLOD_PLACE_ROW);
		vec2 uv = _cdlod_project(plane, (pixel.position + _cdlod_pattern_shift) * tiling.x + vec3(place.x, 0.0, place.y));
		vec4 sides = vec4(_cdlod_project(plane, pixel.across), _cdlod_project(plane, pixel.down)) * tiling.x;
		vec2 sheets = vec2(tiling.z, nearness.y > 0.0 ? tiling.w : -1.0);
		float mipmap = log2(pixel.footprint) + place.z;
		// The ground is cut into bands, each with its own shift. Two are read only along their borders, and only up close.
		float band = drift * tiling.x * tiling.y;
		float shift = round(band);
		_CdlodTexel near = _cdlod_read_sheets(sheets, uv, sides, mipmap, shift);
		float share = 5.0 * abs(band - shift) - 2.0 - 50.0 * pixel.footprint * tiling.x;
		if (share > 0.0) {
			near = _cdlod_blend(near, _cdlod_read_sheets(sheets, uv, sides, mipmap, shift + sign(band - shift)), share, 0.6);
		}

		vec4 more = _cdlod_row(layer, _CDLOD_REST_ROW);
		vec4 color = _cdlod_row(layer, _CDLOD_COLOR_ROW);
		vec2 tilt = 2.0 * near.shape.xy - 1.0;
		tilt *= inversesqrt(max(1.0 - dot(tilt, tilt), 0.05));
		if (more.w == 0.0) {
			vec4 grain = variation * _cdlod_grain(pixel, plane, _CDLOD_MOTTLE, 1.9, _CDLOD_TURNED, false);
			near.color += vec4(vec3(0.2), 0.5) * grain.z;
			tilt += tiling.w < 0.0 ? vec2(-0.4, 0.4) * grain.xy : vec2(0.0);
		}
		texel.color = mix(texel.color, near.color * vec4(color.rgb, 1.0), nearness.x);
		texel.shape = mix(texel.shape, vec4(tilt * more.z, near.shape.z * color.a, near.shape.w), nearness.y);
	}
	return texel;
}

// `splat` is all zero without a splat map, and `cover` is the colour map.
_CdlodSurface _cdlod_listed_surface(_CdlodPixel pixel, _CdlodSite site, vec4 splat, vec4 cover, out int layer) {
	vec4 fray = vec4(0.0);
	if (pixel.footprint < _CDLOD_FRAY_FOOTPRINT) {
		fray = _cdlod_fray(pixel, vec2(0.0));
	}
	_CdlodMix found = _CdlodMix(ivec3(-1, -2, -3), vec3(0.0));
	if (splat == vec4(0.0)) {
		found = _cdlod_apply_rules(pixel, site);
	} else {
		for (int index = 0; index < 4; index++) {
			_cdlod_add_layer(found, index < _cdlod_layer_count ? index : 0, dot(splat, _cdlod_only(index)));
		}
	}
	_cdlod_lay_paint(site, found);
	layer = max(found.layers.x, 0);

	_CdlodPlane plane = _cdlod_facing_plane(site.normal, fray, pixel.fine);
	float steepness = variation * smoothstep(31.0, 43.0, site.slope);
	vec4 crags = vec4(0.0);
	if (steepness > 0.0 && pixel.footprint < _CDLOD_CRAG_FOOTPRINT) {
		crags = steepness * _cdlod_crags(pixel, plane);
	}

	float drift = 9.0 * pixel.fine.w + 20.0 * pixel.broad.z + 0.6 * pixel.position.y;
	vec4 rest = _cdlod_row(layer, _CDLOD_FAR_REST_ROW);
	_CdlodTexel texel = _cdlod_layer_texel(layer, rest, pixel, plane, drift);
	// Only the two strongest are drawn. Both lose the third's weight, so that no seam shows where it overtakes one.
	float share = (found.weights.y - found.weights.z) / (found.weights.x + found.weights.y - 2.0 * found.weights.z + 1e-5);
	if (share > _CDLOD_LEAST_SHARE) {
		// Close up, borders fray. The two layers change places at the middle of one, so the sign goes by their numbers.
		share = clamp(share + variation * fray.z * (found.layers.y > layer ? 4.0 : -4.0) * share * (1.0 - share), 0.0, 1.0);
		vec4 other = _cdlod_row(found.layers.y, _CDLOD_FAR_REST_ROW);
		// Far away a sharp border would flicker.
		float sharpness = 0.5 * (rest.y + other.y) * max(1.0 - pixel.footprint, 0.4);
		texel = _cdlod_blend(texel, _cdlod_layer_texel(found.layers.y, other, pixel, plane, drift), share, sharpness);
	}

	// What outlasts the textures into the distance. Seen from above it would streak a cliff, which has its crags instead.
	float level = variation - steepness;
	float dryness = level * (0.9 * pixel.broad.z + 0.7 * pixel.fine.z) - 0.8 * variation * site.shelter;
	vec3 albedo = texel.color.rgb;
	float brightest = max(albedo.r, max(albedo.g, albedo.b));
	float vividness = 1.0 - min(albedo.r, min(albedo.g, albedo.b)) / max(brightest, 0.01);
	vec3 change = 0.55 * crags.z + 0.3 * level * pixel.broad.w + dryness * (0.25 + vividness * vec3(0.55, 0.1, 0.1));
	albedo *= max(1.0 + change * max(1.0 - brightest, 0.0), 0.0);
	albedo = _cdlod_from_srgb(albedo, pixel.is_srgb) * mix(vec3(1.0), cover.rgb, cover.a);
	vec3 bump = _cdlod_bump(plane, texel.shape.xy * vec2(-1.0, 1.0) + 0.7 * crags.xy + 0.15 * level * pixel.fine.xy);
	return _CdlodSurface(albedo, bump, texel.shape.z, texel.shape.w);
}
