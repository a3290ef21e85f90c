# The current Vulkan toolchain and lavapipe. ./dev installs these into .deps/toolchain.
channels:
  - conda-forge
dependencies:
  - libvulkan-headers=1.4.341
  - libvulkan-loader=1.4.341
  - vulkan-validation-layers=1.4.341
  - vulkan-tools=1.4.341
  - spirv-headers=1.4.350
  - spirv-tools=2026.2
  - glslang=16
  - mesa-lavapipe=26.2
