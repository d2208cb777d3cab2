export default { output: 'standalone', serverExternalPackages: ['confmat'] };
