// The built-in four layers' textures, given as arrays.

group_uniforms layers;
// Each array holds grass, rock, snow and soil, in that order. Albedo textures replace the plain colours.
#ifndef _CDLOD_NO_layer_albedo
uniform sampler2DArray layer_albedo : source_color, filter_linear_mipmap_anisotropic, repeat_enable;
#endif
#ifndef _CDLOD_NO_layer_normal
uniform sampler2DArray layer_normal : filter_linear_mipmap_anisotropic, repeat_enable;
#endif
#ifndef _CDLOD_NO_layer_roughness
uniform sampler2DArray layer_roughness : filter_linear_mipmap, repeat_enable;
#endif
// The width of one repeat of each layer's textures, in metres.
uniform vec4 layer_size = vec4(4.0, 8.0, 4.0, 4.0);
uniform float normal_strength : hint_range(0.0, 4.0) = 1.0;
group_uniforms;

const vec4 _CDLOD_PLAIN_ROUGHNESS = vec4(1.0, 0.9, 0.65, 1.0);

// 1 at `index` and 0 elsewhere. Indexing a vector makes the engine's shader optimiser give up, and say so in the log.
vec4 _cdlod_only(int index) {
	return vec4(equal(ivec4(index), ivec4(0, 1, 2, 3)));
}

int _cdlod_greatest(vec4 weights) {
	float most = max(max(weights.x, weights.y), max(weights.z, weights.w));
	return weights.x == most ? 0 : (weights.y == most ? 1 : (weights.z == most ? 2 : 3));
}

void _cdlod_add_array_layer(inout _CdlodSurface sum, int layer, float weight, _CdlodPixel pixel, _CdlodPlane plane) {
	float repeats = 1.0 / dot(layer_size, _cdlod_only(layer));
	vec3 coordinates = vec3(_cdlod_project(plane, pixel.position) * repeats, float(layer));
	if (cdlod_origin_cell != ivec2(0)) {
		vec3 cell = cdlod_scale * _cdlod_node_scale * repeats;
		coordinates.xy += cdlod_origin_shift(_cdlod_project(plane, vec3(cell.x, 0.0, 0.0)), _cdlod_project(plane, vec3(0.0, 0.0, cell.z)), 1);
	}
	vec2 dx = _cdlod_project(plane, pixel.across) * repeats;
	vec2 dy = _cdlod_project(plane, pixel.down) * repeats;

	vec3 albedo = vec3(1.0);
	vec3 shape = vec3(0.5, 0.5, 1.0);
#ifdef _CDLOD_PACKED
	// The terrain has packed the three arrays into one: four sheets of colour, then four of shape.
	albedo = _cdlod_from_srgb(textureGrad(_cdlod_sheets, coordinates, dx, dy).rgb, pixel.is_srgb);
	shape = textureGrad(_cdlod_sheets, coordinates + vec3(0.0, 0.0, 4.0), dx, dy).xyz;
#endif
#ifndef _CDLOD_NO_layer_albedo
	albedo = textureGrad(layer_albedo, coordinates, dx, dy).rgb;
#endif
#ifndef _CDLOD_NO_layer_normal
	shape.xy = textureGrad(layer_normal, coordinates, dx, dy).xy;
#endif
#ifndef _CDLOD_NO_layer_roughness
	shape.z = textureGrad(layer_roughness, coordinates, dx, dy).r;
#endif
	vec2 tilt = cdlod_has_layer_normal ? shape.xy * 2.0 - 1.0 : vec2(0.0);
	sum.albedo += weight * (cdlod_has_layer_albedo ? albedo : vec3(1.0));
	sum.bump += _cdlod_bump(plane, vec2(-tilt.x, tilt.y)) * (weight * normal_strength * inversesqrt(max(1.0 - dot(tilt, tilt), 0.05)));
	sum.roughness += weight * (cdlod_has_layer_roughness ? shape.z : dot(_CDLOD_PLAIN_ROUGHNESS, _cdlod_only(layer)));
}

// The weighted layers, projected from above and, on cliffs, from the two sides.
_CdlodSurface _cdlod_array_surface(_CdlodPixel pixel, vec3 normal, vec4 weights) {
	vec3 sides = normal * normal;
	sides *= sides;
	sides *= sides;
	sides /= sides.x + sides.y + sides.z;

	// The strongest goes first, so that neighbouring pixels of different layers are sampled in the same turn.
	_CdlodSurface sum = _CdlodSurface(vec3(0.0), vec3(0.0), 0.0, 1.0);
	for (int turn = 0; turn < 4; turn++) {
		int layer = _cdlod_greatest(weights);
		float weight = dot(weights, _cdlod_only(layer));
		if (weight <= _CDLOD_NEGLIGIBLE) {
			break;
		}
		weights *= 1.0 - _cdlod_only(layer);
		vec3 planes = sides * weight;
		while (max(planes.x, max(planes.y, planes.z)) > _CDLOD_NEGLIGIBLE) {
			_CdlodPlane plane = _cdlod_plane(planes, normal);
			vec3 axis = plane.is_level ? vec3(0.0, 1.0, 0.0) : abs(vec3(plane.right.y, 0.0, plane.right.x));
			_cdlod_add_array_layer(sum, layer, dot(planes, axis), pixel, plane);
			planes *= 1.0 - axis;
		}
	}
	return sum;
}
