// The default look of CdlodTerrain: its `ground_layers`, or with none, grass, rock, snow and soil.
// To change its settings, put it in a ShaderMaterial and assign that to the terrain's `material`.
shader_type spatial;

#include "layers.gdshaderinc"

void fragment() {
	CDLOD_LAYERS(ground);
}
