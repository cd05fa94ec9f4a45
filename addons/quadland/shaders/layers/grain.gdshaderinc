// The pictures of noise that stand in for textures. `layers/grain` in Rust draws them.

const float _CDLOD_MOTTLE = 0.0;
const float _CDLOD_ROCK = 1.0;
const float _CDLOD_GRASS = 2.0;
const float _CDLOD_SOIL = 3.0;

// The cosines and sines by which pictures are turned, so that those of two sizes do not line up.
const vec2 _CDLOD_UPRIGHT = vec2(1.0, 0.0);
const vec2 _CDLOD_TURNED = vec2(0.8, 0.6);
const vec2 _CDLOD_LEANING = vec2(0.96, -0.28);

// Every picture repeats a whole number of times in so many metres.
const float _CDLOD_GRAIN_PERIOD = 4096.0;

// A picture that is about `size` metres wide, from -1 to 1: its slope along the plane, its brightness, and its second pattern.
// It fades out before its repeats are small enough to show as a grid. Only one that `is_fine` is worth filtering for the angle.
vec4 _cdlod_grain(_CdlodPixel pixel, _CdlodPlane plane, float picture, float size, vec2 turn, bool is_fine) {
	float nearness = clamp(2.0 - (is_fine ? 48.0 : 80.0) / size * pixel.footprint, 0.0, 1.0);
	vec2 repeats = round(turn * (_CDLOD_GRAIN_PERIOD / size)) / _CDLOD_GRAIN_PERIOD;
	mat2 scale = mat2(repeats, vec2(-repeats.y, repeats.x));
	vec3 coordinates = vec3(scale * _cdlod_project(plane, pixel.position + _cdlod_pattern_shift), picture);
	vec4 found;
	if (is_fine) {
		found = textureGrad(_cdlod_marks, coordinates, scale * _cdlod_project(plane, pixel.across), scale * _cdlod_project(plane, pixel.down));
	} else {
		found = textureLod(_cdlod_marks, coordinates, log2(pixel.footprint) + log2(float(_CDLOD_MARKS_SIDE) / size));
	}
	found = found * (2.0 * nearness) - nearness;
	return vec4(found.xy * mat2(turn, vec2(-turn.y, turn.x)), found.zw);
}

// No fray shows in a wider pixel.
const float _CDLOD_FRAY_FOOTPRINT = 7.3 / 40.0;

// The mottle that frays borders up close. Height skews it, to mark cliffs too, and `push` hides its repeats.
vec4 _cdlod_fray(_CdlodPixel pixel, vec2 push) {
	pixel.position.xz += push + pixel.position.y * vec2(0.35, 0.25);
	return _cdlod_grain(pixel, _cdlod_level_plane(), _CDLOD_MOTTLE, 7.3, _CDLOD_LEANING, false);
}

// No crags show in a wider one.
const float _CDLOD_CRAG_FOOTPRINT = 173.0 / 40.0;

// Crags from tens of metres wide down to about one. Each size gives way as it comes close enough to blur.
vec4 _cdlod_crags(_CdlodPixel pixel, _CdlodPlane plane) {
	vec4 narrow = _cdlod_grain(pixel, plane, _CDLOD_ROCK, 27.0, _CDLOD_UPRIGHT, false);
	vec4 wide = _cdlod_grain(pixel, plane, _CDLOD_ROCK, 173.0, _CDLOD_LEANING, false);
	return narrow * min(0.2 + 25.0 * pixel.footprint, 1.0) + wide * clamp(4.0 * pixel.footprint - 0.16, 0.0, 0.8);
}
