// What the parts of `layers.gdshaderinc` share.

group_uniforms set_by_the_terrain;
// The terrain sets `cdlod_has_<name>` for every texture `<name>` of its material.
uniform bool cdlod_has_color_map = false;
uniform bool cdlod_has_splat_map = false;
uniform bool cdlod_has_layer_albedo = false;
uniform bool cdlod_has_layer_normal = false;
uniform bool cdlod_has_layer_roughness = false;
uniform vec3 _cdlod_node_scale = vec3(1.0, 1.0, 1.0);
// The lowest and highest ground before any edit.
uniform vec2 _cdlod_original_range = vec2(0.0, 100.0);
uniform int _cdlod_layer_count = 4;
// Below 1 only under the editor's preview sun on Compatibility.
uniform float _cdlod_exposure = 1.0;
// The level of pages that shows wide valleys, or 0.
uniform int _cdlod_valley_level = 0;
// Four pictures of grain, and then pages of paint and of tint. They share an array, as Compatibility has few texture units.
uniform sampler2DArray _cdlod_marks : filter_linear_mipmap_anisotropic, repeat_enable;
#if defined(_CDLOD_LISTED) || defined(_CDLOD_PACKED)
// Packed textures. A sheet holds colour in sRGB and height, or else a normal's x and y, roughness and occlusion.
uniform sampler2DArray _cdlod_sheets : filter_linear_mipmap_anisotropic, repeat_enable;
#endif
group_uniforms;

// A layer or a projection that weighs less is not sampled.
const float _CDLOD_NEGLIGIBLE = 0.004;

// A pixel of ground. Its position, its sides and its width are in metres at the node's scale, and its height is local.
struct _CdlodPixel {
	vec3 position;
	vec3 across;
	vec3 down;
	float footprint;
	vec3 normal;
	float slope;
	float height;
	// From -1 on a ridge to 1 in a gully. The first places layers. The second shades them, and counts wide valleys too.
	float hollow;
	float shelter;
	// Compatibility keeps colours in sRGB.
	bool is_srgb;
};

struct _CdlodSurface {
	vec3 albedo;
	// What is added to the ground's normal.
	vec3 bump;
	float roughness;
	float occlusion;
};

// The three strongest layers so far, in order.
struct _CdlodMix {
	ivec3 layers;
	vec3 weights;
};

// A pixel as it is seen from above, or from one side.
struct _CdlodPlane {
	vec3 right;
	vec3 up;
	vec2 at;
	vec2 across;
	vec2 down;
	float weight;
};

void _cdlod_add_layer(inout _CdlodMix found, int layer, float weight) {
	bvec3 is_same = equal(found.layers, ivec3(layer));
	if (any(is_same)) {
		found.weights += vec3(is_same) * weight;
	} else if (weight > found.weights.z) {
		found.layers.z = layer;
		found.weights.z = weight;
	}
	if (found.weights.z > found.weights.y) {
		found = _CdlodMix(found.layers.xzy, found.weights.xzy);
	}
	if (found.weights.y > found.weights.x) {
		found = _CdlodMix(found.layers.yxz, found.weights.yxz);
	}
}

vec3 _cdlod_from_srgb(vec3 color, bool is_srgb) {
	return is_srgb ? color : color * (color * (color * 0.305306 + 0.682171) + 0.012523);
}

// `axis` is 1 along the one from which the pixel is seen, and 0 along the others.
_CdlodPlane _cdlod_plane(_CdlodPixel pixel, vec3 axis, float weight) {
	vec3 facing = axis * sign(pixel.normal);
	vec3 right = vec3(axis.y + facing.z, 0.0, -facing.x);
	vec3 up = vec3(0.0, 1.0 - axis.y, -axis.y);
	mat3 onto = mat3(right, -up, vec3(0.0));
	return _CdlodPlane(right, up, (pixel.position * onto).xy, (pixel.across * onto).xy, (pixel.down * onto).xy, weight);
}

// How much a pixel is seen along each axis. The blends are narrow, so that most pixels need one plane.
vec3 _cdlod_plane_weights(vec3 normal) {
	vec3 facing = abs(normal) * vec3(1.0, 1.12, 1.0);
	facing = max(facing - 0.84 * max(facing.x, max(facing.y, facing.z)), 0.0);
	facing *= facing;
	return facing / (facing.x + facing.y + facing.z);
}

// Takes the strongest plane out of `weights`, so that neighbouring pixels on different planes are sampled in the same turn.
_CdlodPlane _cdlod_next_plane(_CdlodPixel pixel, inout vec3 weights) {
	float weight = max(weights.x, max(weights.y, weights.z));
	vec3 axis = weights.y == weight ? vec3(0.0, 1.0, 0.0) : (weights.x == weight ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0));
	weights -= axis * weight;
	return _cdlod_plane(pixel, axis, weight);
}

// A plane's coordinates times `scale`, for a pattern that repeats every `period`. It stays put when `origin_cell` changes.
vec2 _cdlod_plane_uv(_CdlodPlane plane, mat2 scale, int period) {
	vec2 uv = scale * plane.at;
	if (cdlod_origin_cell != ivec2(0)) {
		vec2 cell = cdlod_scale.xz * _cdlod_node_scale.xz;
		uv += cdlod_origin_shift(scale * vec2(plane.right.x, -plane.up.x) * cell.x, scale * vec2(plane.right.z, -plane.up.z) * cell.y, period);
	}
	return uv;
}
