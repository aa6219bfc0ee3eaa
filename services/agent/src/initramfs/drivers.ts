/**
 * The drivers in the agent's initramfs, by module name. What they depend on comes with them.
 *
 * Fibre Channel, iSCSI and NVMe over fabrics are left out on purpose. Their volumes may belong to other machines,
 * and the agent wipes every disk that it sees.
 */
const COMMON = {
  intel: "e1000 e1000e igb igbvf igc ixgbe ixgbevf i40e iavf ice",
  broadcom: "tg3 bnx2 bnx2x bnxt_en",
  mellanox: "mlx4_core mlx4_en mlx5_core",
  realtek: "r8169 8139cp 8139too",
  chelsio: "cxgb3 cxgb4 cxgb4vf",
  qlogicAndMarvell: "qede qlcnic netxen_nic sky2 skge",
  solarflare: "sfc sfc-siena sfc-falcon",
  emulex: "be2net",
  cisco: "enic",
  aquantia: "atlantic",
  otherNics: "amd-xgbe alx nfp hinic",
  usbNics: "r8152 asix ax88179_178a cdc_ether cdc_ncm",
  phys: "realtek broadcom marvell marvell10g aquantia",
  vlan: "8021q",
  virtio: "virtio_pci virtio_net virtio_blk virtio_scsi virtio-rng",
  vmware: "vmxnet3 vmw_pvscsi",
  hyperV: "hv_vmbus hv_netvsc hv_storvsc pci-hyperv",
  xen: "xen-netfront xen-blkfront",
  scsi: "sd_mod sr_mod",
  sata: "ahci ata_piix ata_generic sata_mv sata_nv sata_sil sata_sil24 sata_svw sata_via pata_atiixp pata_jmicron",
  sasAndRaid:
    "mpt3sas mpi3mr mptsas mptspi megaraid_sas smartpqi hpsa aacraid arcmsr isci mvsas pm80xx 3w-9xxx 3w-sas hptiop",
  nvme: "nvme",
  persistentMemory: "nfit nd_pmem",
  usb: "xhci-pci ehci-pci ohci-pci uhci-hcd usb-storage uas",
  mmc: "mmc_block sdhci-pci sdhci-acpi rtsx_pci_sdmmc",
  // To find the loader and the kernel of an installed image.
  fileSystems: "ext4 xfs btrfs vfat nls_cp437 nls_ascii nls_utf8",
  uefiVariables: "efivarfs",
  ipmi: "ipmi_si ipmi_ssif ipmi_devintf",
};

export const ARCHITECTURES = {
  amd64: {
    node: "x64",
    libraryDir: "x86_64-linux-gnu",
    loader: "/lib64/ld-linux-x86-64.so.2",
    // Intel VMD hides NVMe disks behind itself; the SMBus controllers lead to BMCs that speak SSIF.
    drivers: [...Object.values(COMMON), "vmd i2c-i801 i2c-piix4"].flatMap((names) => names.split(" ")),
  },
};

export type Architecture = keyof typeof ARCHITECTURES;
