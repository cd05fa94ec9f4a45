// Turns a spatial shader into a material for CdlodTerrain. One call is all that it needs:
//
//     void vertex() {
//         cdlod_vertex(INSTANCE_ID, VERTEX, NORMAL, UV);
//     }
//
// Names that start with `cdlod_` are yours to use. Those that start with `_cdlod_` may change.

// Each terrain sets these on its own copy of the material, and ignores what the inspector shows.
group_uniforms set_by_the_terrain;
// Whole numbers and floats come as the four bytes of a texel: Compatibility cuts float textures to 16 bits on some devices.
uniform sampler2D _cdlod_patches : filter_nearest, repeat_disable;
uniform sampler2DArray _cdlod_heights : filter_nearest, repeat_disable;
uniform sampler2DArray _cdlod_slopes : filter_linear_mipmap, repeat_disable;
uniform ivec2 _cdlod_tiles = ivec2(1, 1);
uniform ivec2 _cdlod_tile_shift = ivec2(1, 1);
// Column, clearance and row, in cells. They are not the view matrix, which is the light's in a shadow pass.
uniform vec3 _cdlod_viewers[4];
uniform vec2 _cdlod_morph_ranges[17];
// Columns and rows of cells in the map; zero where no terrain draws with this material.
uniform ivec2 cdlod_cells = ivec2(0, 0);
// The width of a cell, the height scale, and the depth of a cell.
uniform vec3 cdlod_scale = vec3(1.0, 1.0, 1.0);
// The lowest and highest ground, in local space.
uniform vec2 cdlod_height_range = vec2(0.0, 100.0);
group_uniforms;

uint _cdlod_bits(vec4 texel) {
	uvec4 bytes = uvec4(texel * 255.0 + 0.5);
	return bytes.r | (bytes.g << 8u) | (bytes.b << 16u) | (bytes.a << 24u);
}

// The texel and layer that hold a sample. Its eight neighbours are in the same layer.
ivec3 _cdlod_locate(ivec2 cell) {
	ivec2 inside = clamp(cell, ivec2(0), cdlod_cells);
	ivec2 tile = min(inside >> _cdlod_tile_shift, _cdlod_tiles - 1);
	return ivec3(inside - (tile << _cdlod_tile_shift) + 1, tile.y * _cdlod_tiles.x + tile.x);
}

// A height's bits. The lowest is set in a hole.
uint _cdlod_sample(ivec3 texel, int x, int z) {
	return _cdlod_bits(texelFetch(_cdlod_heights, texel + ivec3(x, z, 0), 0));
}

float _cdlod_height(ivec3 texel, int x, int z) {
	return uintBitsToFloat(_cdlod_sample(texel, x, z));
}

// The rise a cell along x and z at a sample.
vec2 _cdlod_sample_slope(ivec3 texel) {
	return 0.5 * vec2(
			_cdlod_height(texel, 1, 0) - _cdlod_height(texel, -1, 0),
			_cdlod_height(texel, 0, 1) - _cdlod_height(texel, 0, -1));
}

vec3 _cdlod_slope_normal(vec2 slope) {
	vec2 rise = slope * cdlod_scale.y / cdlod_scale.xz;
	return normalize(vec3(-rise.x, 1.0, -rise.y));
}

// The first column and row, and the level, of the patch that an instance draws.
ivec3 _cdlod_patch(int instance_id) {
	ivec2 size = textureSize(_cdlod_patches, 0);
	ivec2 texel = min(ivec2(2 * instance_id % size.x, 2 * instance_id / size.x), size - ivec2(2, 1));
	uint column_and_level = _cdlod_bits(texelFetch(_cdlod_patches, texel, 0));
	uint row = _cdlod_bits(texelFetch(_cdlod_patches, texel + ivec2(1, 0), 0));
	return ivec3(int(column_and_level & 16777215u), int(row), min(int(column_and_level >> 24u), 16));
}

// The level of the patch that an instance draws. 0 is the finest.
int cdlod_level(int instance_id) {
	return _cdlod_patch(instance_id).z;
}

// How far the vertices of `level` at a column and row have morphed into the next level, from 0 to 1.
float cdlod_morph(vec2 cell, int level) {
	float least = 1e32;
	for (int index = 0; index < 4; index++) {
		vec3 offset = _cdlod_viewers[index] - vec3(cell.x, 0.0, cell.y);
		least = min(least, dot(offset, offset));
	}
	vec2 range = _cdlod_morph_ranges[clamp(level, 0, 16)];
	return clamp((sqrt(least) - range.x) / (range.y - range.x), 0.0, 1.0);
}

// Places a vertex of the shared patch on the ground, in local space. `uv` runs from 0 to 1 over the whole map.
// `Cdlod::build_meshes` in Rust is its twin: change both or neither.
void cdlod_vertex(int instance_id, inout vec3 position, inout vec3 normal, inout vec2 uv) {
	// An ordinary mesh, such as the inspector's preview, keeps its shape.
	if (cdlod_cells.x > 0) {
		ivec3 square = _cdlod_patch(instance_id);
		ivec2 grid = ivec2(round(position.xz));
		ivec2 slide = ivec2(-(grid.x & 1), grid.y & 1);
		ivec2 start = min(square.xy + grid * (1 << square.z), cdlod_cells);
		ivec2 target = min(square.xy + (grid + slide) * (1 << square.z), cdlod_cells);
		float morph = cdlod_morph(vec2(start), square.z);
		// A vertex that has arrived must be the coarser patch's bit for bit, which `mix` does not promise.
		if (morph >= 1.0) {
			start = target;
		}

		ivec3 texel = _cdlod_locate(start);
		vec3 point = vec3(float(start.x), _cdlod_height(texel, 0, 0), float(start.y));
		vec2 slope = _cdlod_sample_slope(texel);
		if (morph > 0.0 && start != target) {
			texel = _cdlod_locate(target);
			point += (vec3(float(target.x), _cdlod_height(texel, 0, 0), float(target.y)) - point) * morph;
			slope = mix(slope, _cdlod_sample_slope(texel), morph);
		}
		position = (point - 0.5 * vec3(float(cdlod_cells.x), 0.0, float(cdlod_cells.y))) * cdlod_scale;
		normal = _cdlod_slope_normal(slope);
		uv = point.xz / vec2(cdlod_cells);
	}
}

// The slope of a quadratic B-spline through the heights, which has no creases.
vec2 _cdlod_near_slope(vec2 cell) {
	vec2 nearest = round(cell);
	ivec3 texel = _cdlod_locate(ivec2(nearest));
	vec2 along = cell - nearest + 0.5;
	vec2 before = 0.5 * (1.0 - along) * (1.0 - along);
	vec2 after = 0.5 * along * along;

	// Differences from the middle sample keep their precision on high ground.
	float middle = _cdlod_height(texel, 0, 0);
	vec3 north = vec3(_cdlod_height(texel, -1, -1), _cdlod_height(texel, 0, -1), _cdlod_height(texel, 1, -1)) - middle;
	vec3 centre = vec3(_cdlod_height(texel, -1, 0), middle, _cdlod_height(texel, 1, 0)) - middle;
	vec3 south = vec3(_cdlod_height(texel, -1, 1), _cdlod_height(texel, 0, 1), _cdlod_height(texel, 1, 1)) - middle;
	vec3 row = north * before.y + centre * (1.0 - before.y - after.y) + south * after.y;
	vec3 rises = mix(centre - north, south - centre, along.y);
	return vec2(mix(row.y - row.x, row.z - row.y, along.x), dot(rises, vec3(before.x, 1.0 - before.x - after.x, after.x)));
}

// How many cells wide a pixel is. At a glancing angle it leans towards the longer side, to blur rather than shimmer.
float _cdlod_footprint(vec2 cell) {
	vec2 sides = vec2(length(dFdx(cell)), length(dFdy(cell)));
	return sqrt(max(sides.x, sides.y) * sqrt(sides.x * sides.y));
}

// The mean slope over `footprint` cells. The mipmap is chosen here, as the coordinates jump from tile to tile.
vec2 _cdlod_far_slope(vec2 cell, float footprint) {
	vec2 place = clamp(cell, vec2(0.0), vec2(cdlod_cells)) / vec2(ivec2(1) << _cdlod_tile_shift);
	vec2 tile = min(floor(place), vec2(_cdlod_tiles - 1));
	vec3 coordinates = vec3(place - tile, tile.y * float(_cdlod_tiles.x) + tile.x);
	return textureLod(_cdlod_slopes, coordinates, log2(max(0.5 * footprint, 1.0))).rg;
}

// For `fragment`: the smooth normal of the full-detail ground in local space, however coarse the triangle.
vec3 cdlod_normal(vec2 uv) {
	vec2 cell = clamp(uv, 0.0, 1.0) * vec2(cdlod_cells);
	float footprint = _cdlod_footprint(cell);
	float farness = smoothstep(1.2, 2.4, footprint);
	vec2 slope = vec2(0.0);
	if (farness < 1.0) {
		slope += (1.0 - farness) * _cdlod_near_slope(cell);
	}
	if (farness > 0.0) {
		slope += farness * _cdlod_far_slope(cell, footprint);
	}
	return _cdlod_slope_normal(slope);
}

// For `fragment`: a local normal as `NORMAL` wants it. Pass `VIEW_MATRIX * MODEL_MATRIX`.
vec3 cdlod_to_view(vec3 normal, mat4 model_view) {
	mat3 axes = mat3(model_view);
	return normalize(axes * (normal / vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]))));
}

// For `fragment`: how much the ground rises on all sides, `radius` cells away. Positive in gullies, negative on ridges.
float cdlod_hollowness(vec2 uv, float radius) {
	vec2 cell = uv * vec2(cdlod_cells);
	float footprint = _cdlod_footprint(cell);
	vec2 x = vec2(radius, 0.0);
	vec2 bend = vec2(
			_cdlod_far_slope(cell + x, footprint).x - _cdlod_far_slope(cell - x, footprint).x,
			_cdlod_far_slope(cell + x.yx, footprint).y - _cdlod_far_slope(cell - x.yx, footprint).y);
	return 0.25 * dot(bend, cdlod_scale.y / cdlod_scale.xz);
}

// For `fragment`: whether the full-detail triangle at `uv` has a missing corner. On a map with holes the terrain defines
// CDLOD_HOLES, so that other maps are spared the cost of `discard`.
bool cdlod_is_hole(vec2 uv) {
	vec2 cell = uv * vec2(cdlod_cells);
	ivec2 first = clamp(ivec2(cell), ivec2(0), cdlod_cells - 1);
	vec2 within = cell - vec2(first);
	int corner = within.x + within.y > 1.0 ? 1 : 0;
	ivec3 texel = _cdlod_locate(first);
	return ((_cdlod_sample(texel, 1, 0) | _cdlod_sample(texel, 0, 1) | _cdlod_sample(texel, corner, corner)) & 1u) == 1u;
}
