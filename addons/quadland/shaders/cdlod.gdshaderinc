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
// The words are the page table, then two for each patch, then one for each batch of shadows.
uniform sampler2D _cdlod_words : filter_nearest, repeat_disable;
// A page in each layer.
uniform sampler2DArray _cdlod_heights : filter_nearest, repeat_disable;
uniform sampler2DArray _cdlod_slopes : filter_linear_mipmap, repeat_disable;
uniform vec2 _cdlod_page_cells = vec2(256.0, 256.0);
// The word at which the table's root starts, the root's shift, and the word at which the patches start.
uniform ivec3 _cdlod_table = ivec3(0, 0, 0);
// The word at which the batches start, counted from the patches.
uniform int _cdlod_first_batch = 0;
// The sample from which places count.
uniform ivec2 _cdlod_anchor = ivec2(0, 0);
// A place's column, the clearance and the row, in cells. They are not the view matrix, which is the light's in a shadow pass.
uniform vec3 _cdlod_viewers[4];
uniform vec2 _cdlod_lenses[4];
uniform vec2 _cdlod_morph_ranges[24];
// Columns and rows of cells in the map; zero where no terrain draws with this material.
uniform ivec2 cdlod_cells = ivec2(0, 0);
// The terrain's `origin_cell`.
uniform ivec2 cdlod_origin_cell = ivec2(0, 0);
// The width of a cell, the height scale, and the depth of a cell.
uniform vec3 cdlod_scale = vec3(1.0, 1.0, 1.0);
// The lowest and highest ground, in local space.
uniform vec2 cdlod_height_range = vec2(0.0, 100.0);
group_uniforms;

uint _cdlod_bits(vec4 texel) {
	// A sum's lowest bits are the rounded byte: GPUs add several times faster than they convert. The 181 cancels the first's exponent.
	uvec4 bytes = floatBitsToUint(texel * 255.0 + vec4(8388608.0, 8388608.0, 8388608.0, 8388608.0 + 181.0));
	return bytes.r + bytes.g * 256u + bytes.b * 65536u + bytes.a * 16777216u;
}

uint _cdlod_word(int index) {
	return _cdlod_bits(texelFetch(_cdlod_words, ivec2(index & 1023, index >> 10), 0));
}

// The entry of the finest page that the GPU has over a cell of the map. `PageTable` in Rust describes it.
uint _cdlod_entry(ivec2 cell) {
	uint entry = 0u;
	for (int shift = _cdlod_table.y + 8; shift >= 8; shift -= 4) {
		ivec2 slot = (cell >> ivec2(shift)) & ivec2(15);
		entry = _cdlod_word(_cdlod_table.x + int(entry >> 16u) * 256 + slot.y * 16 + slot.x);
		if ((entry & 63488u) != 63488u) {
			break;
		}
	}
	return entry;
}

// The first column and row of an entry's page over a cell, then its layer and its level.
ivec4 _cdlod_page(uint entry, ivec2 cell) {
	int level = int((entry >> 11u) & 31u);
	return ivec4((cell >> ivec2(level + 8)) << ivec2(level + 8), int(entry & 2047u), level);
}

// A height's bits. The lowest is set in a hole. A page has one more sample than its own on every side.
uint _cdlod_sample(ivec3 texel, int x, int z) {
	return _cdlod_bits(texelFetch(_cdlod_heights, texel + ivec3(x + 1, z + 1, 0), 0));
}

float _cdlod_height(ivec3 texel, int x, int z) {
	return uintBitsToFloat(_cdlod_sample(texel, x, z));
}

// The height of a page's triangles at a sample of the map, then the rise a cell along x and z.
vec3 _cdlod_page_ground(ivec4 page, ivec2 at) {
	int spacing = 1 << page.w;
	// The map's last column and row are on every level, however narrow that makes its last cell.
	ivec2 corner = (at - page.xy + ivec2(equal(at, cdlod_cells)) * (spacing - 1)) >> page.ww;
	ivec2 before = min(page.xy + corner * spacing, cdlod_cells);
	ivec3 texel = ivec3(corner, page.z);
	float east = _cdlod_height(texel, 1, 0);
	float south = _cdlod_height(texel, 0, 1);
	float height = _cdlod_height(texel, 0, 0);
	if (before != at) {
		vec2 within = vec2(at - before) / vec2(clamp(cdlod_cells - before, ivec2(1), ivec2(spacing)));
		float beyond = max(within.x + within.y - 1.0, 0.0);
		height += dot(vec3(east, south, _cdlod_height(texel, 1, 1)) - height, vec3(within - beyond, beyond));
	}
	vec2 rise = vec2(east - _cdlod_height(texel, -1, 0), south - _cdlod_height(texel, 0, -1));
	return vec3(height, 0.5 * rise / float(spacing));
}

// The drawn height at a sample, then its slope. It depends on the sample and on the pages that the GPU has, and never on
// the patch that asks, so patches agree whatever is missing.
vec3 _cdlod_ground(ivec2 at) {
	ivec2 cell = min(at, cdlod_cells - 1);
	uint entry = _cdlod_entry(cell);
	vec3 finer = _cdlod_page_ground(_cdlod_page(entry, cell), at);
	vec3 ground = finer;
	// A page that came late eases in from the ground under it, over 16 frames.
	float share = 1.0;
	for (int depth = 0; depth < 16 && (entry & 2031616u) != 0u; depth++) {
		share *= float((entry >> 16u) & 31u) / 16.0;
		entry = _cdlod_word(int(entry >> 21u));
		vec3 coarser = _cdlod_page_ground(_cdlod_page(entry, cell), at);
		ground += (coarser - finer) * share;
		finer = coarser;
	}
	return ground;
}

vec3 _cdlod_slope_normal(vec2 slope) {
	vec2 rise = slope * cdlod_scale.y / cdlod_scale.xz;
	return normalize(vec3(-rise.x, 1.0, -rise.y));
}

// The first column and row, and the level, of the patch that an instance draws.
ivec3 _cdlod_patch(int instance_id) {
	int first = min(_cdlod_table.z + 2 * instance_id, 1024 * textureSize(_cdlod_words, 0).y - 2);
	uint column_and_level = _cdlod_word(first);
	return ivec3(int(column_and_level & 16777215u), int(_cdlod_word(first + 1)), min(int(column_and_level >> 24u), 23));
}

// The level of the patch that an instance draws. 0 is the finest.
int cdlod_level(int instance_id) {
	return _cdlod_patch(instance_id).z;
}

// The place of a local position: its columns and rows from a sample near the node's origin. Keep it in a varying of your
// own. Unlike `UV`, it is precise on the largest map, and on phones.
vec2 cdlod_place(vec3 position) {
	return position.xz / cdlod_scale.xz + 0.5 * vec2(cdlod_cells & ivec2(1));
}

vec2 _cdlod_uv_place(vec2 uv) {
	return uv * vec2(cdlod_cells) - vec2(_cdlod_anchor);
}

vec2 _cdlod_place_uv(vec2 place) {
	return (place + vec2(_cdlod_anchor)) / vec2(cdlod_cells);
}

// How far the vertices of `level` at a place have morphed into the next level, from 0 to 1.
float cdlod_place_morph(vec2 place, int level) {
	float least = 1e32;
	for (int index = 0; index < 4; index++) {
		vec2 across = place - _cdlod_viewers[index].xz;
		across -= _cdlod_lenses[index] * max(dot(across, _cdlod_lenses[index]), 0.0);
		least = min(least, dot(across, across) + _cdlod_viewers[index].y * _cdlod_viewers[index].y);
	}
	vec2 range = _cdlod_morph_ranges[clamp(level, 0, 23)];
	return clamp((sqrt(least) - range.x) / (range.y - range.x), 0.0, 1.0);
}

// The same at a column and row.
float cdlod_morph(vec2 cell, int level) {
	return cdlod_place_morph(vec2(ivec2(floor(cell)) - _cdlod_anchor) + fract(cell), level);
}

// Places a vertex of the shared patch on the ground, in local space. `uv` runs from 0 to 1 over the whole map.
// `Cdlod::build_meshes` in Rust is its twin: change both or neither.
void cdlod_vertex(int instance_id, inout vec3 position, inout vec3 normal, inout vec2 uv) {
	// An ordinary mesh, such as the inspector's preview, keeps its shape.
	if (cdlod_cells.x > 0) {
		// The mesh of a batch of shadows has the batch's number as its height, counting from 1.
		int skipped = 0;
		if (position.y >= 1.0) {
			skipped = int(_cdlod_word(_cdlod_table.z + _cdlod_first_batch + int(position.y) - 1));
		}
		ivec3 square = _cdlod_patch(skipped + instance_id);
		ivec2 grid = ivec2(round(position.xz));
		ivec2 slide = ivec2(-(grid.x & 1), grid.y & 1);
		ivec2 start = min(square.xy + grid * (1 << square.z), cdlod_cells);
		ivec2 target = min(square.xy + (grid + slide) * (1 << square.z), cdlod_cells);
		float morph = cdlod_morph(vec2(start), square.z);
		// A vertex that has arrived must be the coarser patch's bit for bit, which `mix` does not promise.
		if (morph >= 1.0) {
			start = target;
		}

		vec2 place = vec2(start - _cdlod_anchor);
		vec3 ground = _cdlod_ground(start);
		if (morph > 0.0 && start != target) {
			place += vec2(target - start) * morph;
			ground += (_cdlod_ground(target) - ground) * morph;
		}
		uv = _cdlod_place_uv(place);
		place -= 0.5 * vec2(cdlod_cells & ivec2(1));
		position = vec3(place.x, ground.x, place.y) * cdlod_scale;
		normal = _cdlod_slope_normal(ground.yz);
	}
}

// The finest page over a place, of `level` or coarser: the place in that page's own cells, then its layer, and its cells to
// one of the map's.
vec4 _cdlod_spot_on(vec2 place, int level) {
	vec2 inside = clamp(place, vec2(-_cdlod_anchor), vec2(cdlod_cells - _cdlod_anchor));
	ivec2 cell = clamp(ivec2(floor(inside)) + _cdlod_anchor, ivec2(0), cdlod_cells - 1);
	uint entry = _cdlod_entry(cell);
	for (int finer = int((entry >> 11u) & 31u); finer < level; finer++) {
		entry = _cdlod_word(int(entry >> 21u));
	}
	ivec4 page = _cdlod_page(entry, cell);
	float density = intBitsToFloat((127 - page.w) << 23);
	return vec4((inside - vec2(page.xy - _cdlod_anchor)) * density, float(page.z), density);
}

vec4 _cdlod_spot(vec2 place) {
	return _cdlod_spot_on(place, 0);
}

// The slope of a quadratic B-spline through the heights, which has no creases.
vec2 _cdlod_near_slope(vec4 spot) {
	vec2 nearest = round(spot.xy);
	ivec3 texel = ivec3(ivec2(nearest), int(spot.z));
	vec2 along = spot.xy - nearest + 0.5;
	vec2 before = 0.5 * (1.0 - along) * (1.0 - along);
	vec2 after = 0.5 * along * along;

	// Differences from the middle sample keep their precision on high ground.
	float middle = _cdlod_height(texel, 0, 0);
	vec3 north = vec3(_cdlod_height(texel, -1, -1), _cdlod_height(texel, 0, -1), _cdlod_height(texel, 1, -1)) - middle;
	vec3 centre = vec3(_cdlod_height(texel, -1, 0), middle, _cdlod_height(texel, 1, 0)) - middle;
	vec3 south = vec3(_cdlod_height(texel, -1, 1), _cdlod_height(texel, 0, 1), _cdlod_height(texel, 1, 1)) - middle;
	vec3 row = north * before.y + centre * (1.0 - before.y - after.y) + south * after.y;
	vec3 rises = mix(centre - north, south - centre, along.y);
	return spot.w * vec2(
			mix(row.y - row.x, row.z - row.y, along.x),
			dot(rises, vec3(before.x, 1.0 - before.x - after.x, after.x)));
}

// A shader of particles may not even define a function that takes derivatives.
#ifndef _CDLOD_NOTHING_BY_PIXEL

// How many cells wide a pixel with these sides is. At a glancing angle it leans towards the longer, to blur rather than shimmer.
float _cdlod_width(vec2 across, vec2 down) {
	vec2 squares = vec2(dot(across, across), dot(down, down));
	return sqrt(sqrt(max(squares.x, squares.y) * sqrt(squares.x * squares.y)));
}

float _cdlod_footprint(vec2 place) {
	return _cdlod_width(dFdx(place), dFdy(place));
}

// The mean slope over `footprint` cells. The mipmap is chosen here, as the coordinates jump from page to page.
vec2 _cdlod_far_slope(vec4 spot, float footprint) {
	vec3 coordinates = vec3(spot.xy / _cdlod_page_cells, spot.z);
	return spot.w * textureLod(_cdlod_slopes, coordinates, log2(max(0.5 * footprint * spot.w, 1.0))).rg;
}

// `far` is the spot's `_cdlod_far_slope`.
vec2 _cdlod_spot_slope(vec4 spot, float footprint, vec2 far) {
	vec2 slope = far;
	if (footprint * spot.w < 2.4) {
		slope = mix(_cdlod_near_slope(spot), far, smoothstep(1.2, 2.4, footprint * spot.w));
	}
	return slope;
}

// For `fragment`: the smooth normal of the full-detail ground in local space, however coarse the triangle.
vec3 cdlod_place_normal(vec2 place) {
	vec4 spot = _cdlod_spot(place);
	float footprint = _cdlod_footprint(place);
	return _cdlod_slope_normal(_cdlod_spot_slope(spot, footprint, _cdlod_far_slope(spot, footprint)));
}

vec3 cdlod_normal(vec2 uv) {
	return cdlod_place_normal(_cdlod_uv_place(uv));
}

// For `fragment`: a local normal as `NORMAL` wants it. Pass `VIEW_MATRIX * MODEL_MATRIX`.
vec3 cdlod_to_view(vec3 normal, mat4 model_view) {
	mat3 axes = mat3(model_view);
	return normalize(axes * (normal / vec3(dot(axes[0], axes[0]), dot(axes[1], axes[1]), dot(axes[2], axes[2]))));
}

// `spot` is the place's on `level`. The table is read again only at the rim of its page, and only if that is wide enough to see.
float _cdlod_spot_hollowness(vec2 place, vec4 spot, int level, float footprint, float radius) {
	vec4 aside = vec4(radius * spot.w, 0.0, 0.0, 0.0);
	vec2 bend = vec2(
			_cdlod_far_slope(spot + aside, footprint).x - _cdlod_far_slope(spot - aside, footprint).x,
			_cdlod_far_slope(spot + aside.yxzw, footprint).y - _cdlod_far_slope(spot - aside.yxzw, footprint).y);
	vec2 room = min(min(spot.xy, _cdlod_page_cells - spot.xy), (vec2(cdlod_cells - _cdlod_anchor) - place) * spot.w);
	if (min(room.x, room.y) < abs(aside.x) && footprint < 0.5 * abs(radius)) {
		bend = vec2(0.0);
		for (int side = 0; side < 4; side++) {
			vec2 way = vec2(equal(ivec2(side & 1), ivec2(0, 1))) * float((side & 2) - 1);
			bend += way * _cdlod_far_slope(_cdlod_spot_on(place + way * radius, level), footprint);
		}
	}
	return 0.25 * dot(bend, cdlod_scale.y / cdlod_scale.xz);
}

// For `fragment`: how much the ground rises on all sides, `radius` cells away. Positive in gullies, negative on ridges.
float cdlod_place_hollowness(vec2 place, float radius) {
	return _cdlod_spot_hollowness(place, _cdlod_spot(place), 0, _cdlod_footprint(place), radius);
}

float cdlod_hollowness(vec2 uv, float radius) {
	return cdlod_place_hollowness(_cdlod_uv_place(uv), radius);
}

#endif

// For `fragment`: whether the full-detail triangle at a place has a missing corner. On a map with holes the terrain defines
// CDLOD_HOLES, so that other maps are spared the cost of `discard`.
bool cdlod_place_is_hole(vec2 place) {
	vec4 spot = _cdlod_spot(place);
	vec2 first = max(ceil(spot.xy) - 1.0, 0.0);
	vec2 within = spot.xy - first;
	int corner = within.x + within.y > 1.0 ? 1 : 0;
	ivec3 texel = ivec3(ivec2(first), int(spot.z));
	uvec3 holes = uvec3(_cdlod_sample(texel, 1, 0), _cdlod_sample(texel, 0, 1), _cdlod_sample(texel, corner, corner)) & uvec3(1u);
	// On a coarse page, one missing corner may be a hole far smaller than the triangle.
	return holes.x + holes.y + holes.z >= (spot.w == 1.0 ? 1u : 3u);
}

bool cdlod_is_hole(vec2 uv) {
	return cdlod_place_is_hole(_cdlod_uv_place(uv));
}

// What to add to the coordinates of a pattern in local space, so that it stays on the ground when `origin_cell` changes.
// They grow by `per_column` and `per_row`, and the pattern repeats every `period`, a power of two up to 65,536.
vec2 cdlod_origin_shift(vec2 per_column, vec2 per_row, int period) {
	// Whole numbers of 65,536ths wrap round without losing a bit, and only the small rest is multiplied as floats.
	vec4 steps = 65536.0 * vec4(per_column, per_row);
	uvec4 whole = uvec4(ivec4(floor(steps))) * uvec4(cdlod_origin_cell.xxyy);
	vec4 rest = fract(steps) * vec4(cdlod_origin_cell.xxyy);
	return (vec2((whole.xy + whole.zw) & uvec2(uint(period) * 65536u - 1u)) + rest.xy + rest.zw) / 65536.0;
}
