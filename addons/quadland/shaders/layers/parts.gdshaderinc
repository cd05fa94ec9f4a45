// What the parts of `layers.gdshaderinc` share.

group_uniforms set_by_the_terrain;
// The terrain sets `cdlod_has_<name>` for every texture `<name>` of its material.
uniform bool cdlod_has_color_map = false;
uniform bool cdlod_has_splat_map = false;
uniform bool cdlod_has_layer_albedo = false;
uniform bool cdlod_has_layer_normal = false;
uniform bool cdlod_has_layer_roughness = false;
uniform vec3 _cdlod_node_scale = vec3(1.0, 1.0, 1.0);
// The node's turn, without its scale.
uniform mat3 _cdlod_node_axes = mat3(vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), vec3(0.0, 0.0, 1.0));
// Where the node lies within the grain's period, so that patterns stay on the ground when `origin_cell` changes.
uniform vec3 _cdlod_pattern_shift = vec3(0.0, 0.0, 0.0);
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
	float height;
	// Compatibility keeps colours in sRGB.
	bool is_srgb;
	// The mottle at two sizes, seen from above.
	vec4 broad;
	vec4 fine;
};

// What the map says of a pixel. `site.rs` in Rust is the twin of what places layers.
struct _CdlodSite {
	// Its place in a page, and its width in cells.
	vec4 spot;
	float footprint;
	// At the node's scale, and in degrees.
	vec3 normal;
	float slope;
	// From -1 on a ridge to 1 in a gully. The first places layers. The second shades them, and counts wide valleys too.
	float hollow;
	float shelter;
	// The page's layer of paint in the lower half, and that of its tint in the upper. 0 is none.
	uint marks;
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

// A picture's plane: level, or upright and facing along x or z.
struct _CdlodPlane {
	// The x and z of the picture's right.
	vec2 right;
	bool is_level;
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

_CdlodPlane _cdlod_level_plane() {
	return _CdlodPlane(vec2(1.0, 0.0), true);
}

// The plane on the side of `normal` whose axis has the greatest of `weights`.
_CdlodPlane _cdlod_plane(vec3 weights, vec3 normal) {
	bool is_level = weights.y >= max(weights.x, weights.z);
	vec2 side = weights.x >= weights.z ? vec2(0.0, normal.x < 0.0 ? 1.0 : -1.0) : vec2(normal.z < 0.0 ? -1.0 : 1.0, 0.0);
	return _CdlodPlane(is_level ? vec2(1.0, 0.0) : side, is_level);
}

// The one plane that a pixel is textured in. The mottles make the seams ragged, which hides them at no cost of a blend.
_CdlodPlane _cdlod_facing_plane(vec3 normal, vec4 fray, vec4 fine) {
	return _cdlod_plane(abs(normal) * vec3(1.0, 1.12, 1.0) + vec3(0.08 * fray.zw + 0.05 * fine.xy, 0.0), normal);
}

vec2 _cdlod_project(_CdlodPlane plane, vec3 point) {
	return vec2(dot(plane.right, point.xz), plane.is_level ? point.z : -point.y);
}

// What a slope along a plane adds to the normal.
vec3 _cdlod_bump(_CdlodPlane plane, vec2 slope) {
	return vec3(-slope.x * plane.right.x, plane.is_level ? 0.0 : slope.y, plane.is_level ? -slope.y : -slope.x * plane.right.y);
}
