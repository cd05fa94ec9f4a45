// Lets a shader of your own fade out as a CdlodScatter's instances reach their last distance. Shrink them:
//
//     void vertex() {
//         VERTEX *= cdlod_scatter_fade(INSTANCE_CUSTOM, MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX);
//     }
//
// `INSTANCE_CUSTOM.x` is the instance's own random number from 0 to 1, and `COLOR` holds its colour variation.

// 1 near the camera, falling to 0 at the scatter's reach. On a mesh that is no instance of a scatter, it is 1.
float cdlod_scatter_fade(vec4 instance_custom, mat4 model, mat4 camera) {
	if (instance_custom.z <= instance_custom.y) {
		return 1.0;
	}
	return 1.0 - smoothstep(instance_custom.y, instance_custom.z, distance(model[3].xyz, camera[3].xyz));
}
