# shellcheck shell=bash disable=SC2154,SC2164
# The cases of scripts/checks/packages in which kernels are part of a user's build. That script has
# set their variables, and `set -e`.

# A shell, MSBuild or a code page might take each of these for something else.
awkward_folder="it's 100% \$HOME & é核"

# prints EXPECTED COMMAND...: the command succeeds with no NVRTC, and its output starts so.
prints() {
    local output
    output=$(without_nvrtc "${@:2}")
    [[ $output == "$1"* ]] || { echo "Expected $1, but got $output" && false; }
}

# compiles FILES COMMAND...: that build compiles just those kernel files.
compiles() {
    local output
    output=$("${@:2}") || { echo "$output" && false; }
    diff <(printf '%s' "$1") <(grep -oP 'Compiling .*?\K[^ /]+\.cu\b' <<<"$output" | sort | xargs printf '%s ' | sed 's/ $//')
}

set_gain() {
    echo "constexpr float gain = $1;" >Kernels/gain.cuh
}

# As the README says, and then all that happens to a project in a working day.
csharp_kernels() {
    local build=(dotnet build --no-restore --verbosity normal) program=(dotnet bin/Debug/net10.0/Photo.dll)
    export RestorePackagesPath=$work/$awkward_folder/restored
    dotnet new console --output "$awkward_folder/Photo" --framework net10.0 --no-restore --no-update-check
    cd "$awkward_folder/Photo"
    cp -r "$work/kernels/console/." .
    dotnet add package Gx --source "$feed"
    sed -i 's|</Project>|<ItemGroup><CudaKernel Include="Kernels/*.cu" /></ItemGroup>&|' Photo.csproj
    find "$RestorePackagesPath" -type f -exec chmod a=r {} +

    GX_NVRTC=$work/no-nvrtc refuses 'blur.cu ?: error GX1002: .*CUDA toolkit.*https://' "${build[@]}"
    compiles blur.cu "${build[@]}"
    prints $'2 4 6\n12 14 16' "${program[@]}"
    touch before
    GX_NVRTC=$work/no-nvrtc compiles "" "${build[@]}"
    [[ before -nt obj/Debug/net10.0/Photo.dll ]]

    set_gain oops
    refuses 'Photo/Kernels/gain.cuh\(1\): error GX1001: identifier "oops"' "${build[@]}"

    # An IDE's background build compiles the change, and leaves its warning to the next real one.
    set_gain $'3;\n#warning careful\nconstexpr int more = 0'
    dotnet msbuild -target:Compile,_GxListInputs -property:{DesignTimeBuild,SkipCompilerExecution}=true \
        -getItem:Compile,UpToDateCheckInput >items.json
    grep -q Photo.BlurModule.g.cs items.json
    grep -q Kernels/gain.cuh items.json
    GX_NVRTC=$work/no-nvrtc "${build[@]}" | grep 'gain.cuh(2): warning NVRTC1105: .*careful'
    prints '3 6 9' "${program[@]}"
    refuses 'CS1503.*DeviceBuffer<double>' "${build[@]}" -p:DefineConstants=WRONG

    dotnet clean
    [[ ! -e obj/Debug/net10.0/gx ]]
    dotnet publish --runtime linux-x64 --no-self-contained --output ../published \
        -p:{PublishSingleFile,IncludeNativeLibrariesForSelfExtract}=true -p:RestoreAdditionalProjectSources="$feed"
    mkdir "$work/deployed"
    cp ../published/Photo "$work/deployed/"
    DOTNET_BUNDLE_EXTRACT_BASE_DIR=$work/extracted prints $'3 6 9\n13 16 19' "$work/deployed/Photo"
}

# Both frameworks at once, and then from F#, which also calls the rest of the API.
csharp_library_and_fsharp() {
    cd kernels
    dotnet pack library --configuration Debug -maxCpuCount:2
    unzip -Z1 library/bin/Debug/Shapes.*.nupkg | grep lib/netstandard2.0/Shapes.dll
    compiles "" dotnet build fsharp --verbosity normal
    run dotnet fsharp/bin/Debug/*/Caller.dll
}

pascal_kernels() {
    mkdir "pascal $awkward_folder"
    cd "pascal $awkward_folder"
    cp -r ../kernels/{pascal/.,console/Kernels} .
    ../archive/lib/linux-x64/gx embed Kernels/blur.cu -o BlurModule.pas
    compile_pascal photo.pas
    prints '12 14 16 10' ./photo

    touch before
    gx embed Kernels/blur.cu -o BlurModule.pas
    [[ ! BlurModule.pas -nt before ]]
    set_gain 3
    gx embed Kernels/blur.cu -o BlurModule.pas
    fpc -B -l- -v0ew -Sew -Fu../archive/src -FUunits photo.pas
    prints '13 16 19 10' ./photo
}

# cmake_kernels FOLDER CMAKE_OPTION...
cmake_kernels() {
    local build=(cmake --build build --parallel "$(nproc)" --target photo)
    mkdir -p "$1"
    cp -r kernels bind "$1"
    cd "$1/kernels/cmake"
    cp -r ../console/Kernels .
    quietly cmake -B build -DFACTOR=5 "${@:2}"
    compiles "blur.cu scale.cu text.cu" "${build[@]}"
    prints '12 14 16 5' build/photo
    compiles "" "${build[@]}"

    set_gain 3
    quietly cmake -B build -DFACTOR=7
    compiles "blur.cu scale.cu" "${build[@]}"
    prints '13 16 19 7' build/photo

    rm Kernels/gain.cuh
    sed -i 's/#include .*/constexpr float gain = 4;/' Kernels/blur.cu
    compiles blur.cu "${build[@]}"
    compiles "" "${build[@]}"
}

cmake_kernels_installed() {
    cmake_kernels "cmake é核 it's" -G "Unix Makefiles" -DCMAKE_PREFIX_PATH="$work/native"
    build build layouts
    without_nvrtc build/layouts
}
