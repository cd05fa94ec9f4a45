// The pictures of noise that stand in for textures. `layers/grain` in Rust draws them.

const float _CDLOD_MOTTLE = 0.0;
const float _CDLOD_ROCK = 1.0;
const float _CDLOD_GRASS = 2.0;
const float _CDLOD_SOIL = 3.0;

// The cosines and sines by which pictures are turned, so that those of two sizes do not line up.
const vec2 _CDLOD_UPRIGHT = vec2(1.0, 0.0);
const vec2 _CDLOD_TURNED = vec2(0.8, 0.6);
const vec2 _CDLOD_LEANING = vec2(0.96, -0.28);

// A picture that is `size` metres wide, from -1 to 1: its slope along the plane, its brightness, and its second pattern.
// It fades out before its repeats are small enough to show as a grid. Only one that `is_fine` is worth filtering for the angle.
vec4 _cdlod_grain(_CdlodPlane plane, float footprint, float picture, float size, vec2 turn, bool is_fine) {
	float nearness = min(2.0 - (is_fine ? 48.0 : 80.0) * footprint / size, 1.0);
	vec4 found = vec4(0.0);
	if (nearness > 0.0) {
		mat2 rotation = mat2(turn, vec2(-turn.y, turn.x));
		mat2 scale = rotation * (1.0 / size);
		vec3 coordinates = vec3(_cdlod_plane_uv(plane, scale, 1), picture);
		if (is_fine) {
			found = textureGrad(_cdlod_marks, coordinates, scale * plane.across, scale * plane.down);
		} else {
			found = textureLod(_cdlod_marks, coordinates, log2(footprint) + log2(float(_CDLOD_MARKS_SIDE) / size));
		}
		found = (2.0 * found - 1.0) * nearness;
		found.xy = found.xy * rotation;
	}
	return found;
}

// What a slope along a plane adds to the normal.
vec3 _cdlod_grain_bump(_CdlodPlane plane, vec2 slope) {
	return slope.y * plane.up - slope.x * plane.right;
}

// Crags from tens of metres wide down to about one. Each size gives way as it comes close enough to blur.
vec4 _cdlod_crags(_CdlodPlane plane, float footprint) {
	vec4 crags = _cdlod_grain(plane, footprint, _CDLOD_ROCK, 27.0, _CDLOD_UPRIGHT, false) * min(0.2 + 25.0 * footprint, 1.0);
	if (footprint > 0.04) {
		crags += _cdlod_grain(plane, footprint, _CDLOD_ROCK, 173.0, _CDLOD_LEANING, false) * min(4.0 * (footprint - 0.04), 0.8);
	}
	return crags;
}
